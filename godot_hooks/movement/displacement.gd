extends RefCounted
## Notices the game putting the player somewhere else, and what the player had just walked into.

const PtActor := preload("actor.gd")
const PtJsonData := preload("../core/json_data.gd")
const PtPlaces := preload("../core/places.gd")
const PtSenses := preload("../observe/senses.gd")

## No dash is this many times faster than walking.
const FASTEST := 6.0
const LEAST_BODIES := 6.0
## A trigger that the player has been in for longer is part of the scenery, such as a camera's zone.
const RECENT_FRAMES := 180
const MOST_TRIGGERS := 16

var _actor: PtActor
var _place: Variant
var _area := ""
var _frame := 0
var _news := {}
var _scenes: Array[String] = []
## The things whose triggers are at the player, each with the frame since which they have been.
var _near: Dictionary[String, int] = {}


func _init(actor: PtActor) -> void:
	_actor = actor
	actor.tree.scene_changed.connect(_note_scene)


## Returns whether the player has just been moved. Not every frame need be looked at.
func look(target := "") -> bool:
	var before: Variant = _place
	var frames := _actor.now() - _frame
	var area := _actor.senses.world.area()
	_place = PtPlaces.position_of(_actor.player)
	_frame = _actor.now()
	var was_moved := _is_too_far(before, frames)
	if before != null and (_place == null or was_moved) and before.is_finite():
		_news["lost_at"] = PtJsonData.position(before)
	if was_moved:
		_news["put_at"] = PtJsonData.position(_place)
	if was_moved or area != _area:
		_news.merge({"touched": _latest(target)})
	if _place != null:
		_note_triggers(was_moved or area != _area or before == null)
	_area = area
	return was_moved


## Since the last call: where the player was "lost_at" and "put_at", and what it had "touched".
func take(target: String) -> Dictionary:
	look(target)
	var news := _news
	var current := _actor.tree.current_scene
	if _scenes.size() > 1 and current != null and _scenes[0] != current.scene_file_path:
		news["passed_through"] = _scenes[0].get_file().get_basename()
	_news = {}
	# Between two scenes, it is not known yet where the way will end.
	if current != null:
		_scenes = []
	return news


func _note_scene() -> void:
	if _actor.tree.current_scene != null:
		_scenes.append(_actor.tree.current_scene.scene_file_path)


func _is_too_far(before: Variant, frames: int) -> bool:
	if _place == null or typeof(before) != typeof(_place) or before == _place:
		return false
	var step: Variant = _place - before
	# A fall may be of any speed.
	step.y = maxf(step.y, 0.0) if step is Vector3 else minf(step.y, 0.0)
	var walked: float = _actor.walker.speed() * frames / PtPlaces.FPS
	return step.is_finite() and step.length() >= walked * FASTEST + _actor.walker.size() * LEAST_BODIES


func _latest(target: String) -> String:
	if _near.has(target):
		return target
	var latest: Variant = _near.values().max()
	return _near.find_key(latest) if latest != null and _frame - latest < RECENT_FRAMES else ""


## Notes the triggers at the player. One that the player was put down in was not walked into.
func _note_triggers(has_just_arrived: bool) -> void:
	var reach: float = _actor.walker.size() * 1.5
	reach += _actor.walker.speed() * PtSenses.WATCH_FRAMES / PtPlaces.FPS
	var near: Dictionary[String, int] = {}
	for trigger: Node in PtPlaces.triggers_near(_actor.player, reach, MOST_TRIGGERS):
		var id := _actor.senses.discovery.holder_of(trigger)
		if not id.is_empty():
			near[id] = -RECENT_FRAMES if has_just_arrived else _near.get(id, _frame)
	_near = near
