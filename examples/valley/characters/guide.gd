class_name Guide
extends Villager
## A villager who leads the way when a quest says so, and waits for a player who lags behind.

const SPEED := 2.8
const WAIT_DISTANCE := 10.0
const RESUME_DISTANCE := 6.0

## The way they walk.
@export var route: Path3D
## Raised by the quest once they have arrived.
@export var arrived_flag := ""
## Things they say on the way, evenly spaced.
@export var remarks := PackedStringArray()

## Whether the player is to follow them just now.
var is_leading := false
## Whether they have stopped for the player to catch up.
var is_waiting := false

var _offset := 0.0
var _remarks_made := 0

@onready var _length := route.curve.get_baked_length()


func _ready() -> void:
	Quests.changed.connect(_refresh)
	_refresh()
	if Flags.has(arrived_flag):
		_offset = _length
	elif is_leading:
		# A story saved on the way goes on from beside the player.
		await Game.area_entered
		_offset = route.curve.get_closest_offset(Game.player.position)
		_offset = minf(_offset + RESUME_DISTANCE / 2.0, _length)
		_remarks_made = _count_remarks_due()
	position = route.curve.sample_baked(_offset)


func _physics_process(delta: float) -> void:
	var was_waiting := is_waiting
	is_waiting = distance_to_player() > (RESUME_DISTANCE if is_waiting else WAIT_DISTANCE)
	if is_waiting or Dialogue.is_open:
		_figure.rest()
		if is_waiting and not was_waiting:
			_remark("This way! Stay close.")
		return
	_offset = minf(_offset + SPEED * delta, _length)
	_step_to(route.curve.sample_baked(_offset))
	if _remarks_made < _count_remarks_due():
		_remark(remarks[_remarks_made])
		_remarks_made += 1
	if _offset == _length:
		_figure.rest()
		Quests.report(self)


func can_interact() -> bool:
	return not is_leading and super()


func _refresh() -> void:
	is_leading = Quests.current.wants(self) and Quests.current.step.kind == QuestStep.Kind.FOLLOW
	set_physics_process(is_leading)


func _count_remarks_due() -> int:
	return mini(floori(_offset / _length * (remarks.size() + 1)), remarks.size())


func _remark(line: String) -> void:
	Game.notify("%s: %s" % [get_label(), tr(line)])
