class_name Chest
extends Interactable
## A box that gives up its contents once.

const OPEN_ANGLE := -1.2

var _is_jammed := false

@onready var _lid: Node3D = $Lid


func _ready() -> void:
	if Faults.is_on("locked_chest") and gives.has("axe"):
		_is_jammed = true
		gives = {}
	if not is_available():
		_lid.rotation.x = OPEN_ANGLE


func _find_refusal() -> String:
	return tr("It is locked.") if _is_jammed else super()


func _use() -> void:
	create_tween().tween_property(_lid, "rotation:x", OPEN_ANGLE, 0.3)
