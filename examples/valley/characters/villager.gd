class_name Villager
extends Interactable
## Someone to talk to.

## They are a stranger until this flag is raised. Leave it empty for someone known.
@export var known_flag := ""

@onready var _figure: Figure = $Figure


func get_label() -> String:
	return tr("Stranger") if known_flag and not Flags.has(known_flag) else super()


func interact() -> void:
	_figure.rest()
	_figure.face(Game.player.global_position - global_position)
	super()


## Walks to [param point], a short step away.
func _step_to(point: Vector3) -> void:
	var motion := point - position
	position = point
	_figure.face(motion, 0.15)
	_figure.stride(motion.length())
