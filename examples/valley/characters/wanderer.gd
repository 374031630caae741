class_name Wanderer
extends Villager
## A villager who strolls about open ground, and stops rather than walk into the player.

const SPEED := 1.2
const PERSONAL_SPACE := 1.1
## Further from the player than this, nobody would see them move.
const ACTIVE_DISTANCE := 32.0

## How far from their starting point they go, in metres.
@export var roam := 5.0

var _goal := Vector3.ZERO

@onready var _home := position
@onready var _pause: Timer = $Pause


func _ready() -> void:
	_pause.timeout.connect(_set_off)
	_stop()


func _physics_process(delta: float) -> void:
	var next := position.move_toward(_goal, SPEED * delta)
	var to_player := Game.player.position - position
	var is_blocked := to_player.length() < PERSONAL_SPACE and to_player.dot(next - position) > 0.0
	if is_blocked or Dialogue.is_open or next == _goal:
		_stop()
	else:
		_step_to(next)


func _stop() -> void:
	set_physics_process(false)
	_figure.rest()
	_pause.start(randf_range(1.5, 4.0))


func _set_off() -> void:
	if distance_to_player() < ACTIVE_DISTANCE:
		_goal = _home + Vector3.FORWARD.rotated(Vector3.UP, randf() * TAU) * roam * sqrt(randf())
		set_physics_process(true)
