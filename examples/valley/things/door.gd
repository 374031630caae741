class_name Door
extends Interactable
## The way into another area. It is locked while it has [member Interactable.needs].

## The id of the area on the other side.
@export var leads_to := ""

## Where the player stands after coming through from the other side.
@onready var arrival: Marker3D = $Arrival


func _ready() -> void:
	if Flags.has(_get_unlocked_flag()):
		needs = {}


func _find_refusal() -> String:
	var refusal := super()
	return "%s %s" % [tr("It is locked."), refusal] if refusal else ""


func _use() -> void:
	if not needs.is_empty():
		needs = {}
		Flags.raise(_get_unlocked_flag())
	Game.travel_requested.emit(leads_to)


func _get_unlocked_flag() -> String:
	return leads_to + "_unlocked"
