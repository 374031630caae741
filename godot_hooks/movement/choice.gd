extends RefCounted
## Says which of a goal's targets is the nearest by the way there, with one search for them all.

const PtAnyOf := preload("any_of.gd")
const PtBody := preload("body.gd")
const PtGoal := preload("goal.gd")
const PtNavigator := preload("navigator.gd")
const PtRoute := preload("route.gd")

const MOST_REMEMBERED := 64
const FRESH_FRAMES := 4

## [targets, within] for the questions that may have an answer once more is known of the player.
var _open: Array[Array] = []
var _open_on := -1
## [where the player stood, the answer] for each set of targets.
var _answers: Dictionary[int, Array] = {}
## [target, route, frame] of the last search.
var _scouted := []
var _failed: Dictionary[int, bool] = {}
var _stage := ""


## A target that was not reached in play is passed over until the story moves on.
func note_failure(target: Variant) -> void:
	_failed[_mark(target)] = true


func leave_open(targets: Array, within: float) -> void:
	if _open_on != Engine.get_process_frames():
		_open_on = Engine.get_process_frames()
		_open.clear()
	_open.append([targets, within])


## The open question whose first target this is, or []. All others are dropped.
func take_open(target: Variant) -> Array:
	var asked := _open.filter(func(it: Array) -> bool: return is_same(it[0][0], target))
	_open.clear()
	return [] if asked.is_empty() else asked[0]


func note_stage(stage: String) -> void:
	if stage != _stage or _answers.size() > MOST_REMEMBERED:
		_stage = stage
		_answers.clear()
		_failed.clear()


## One of the targets, or null if no way to any was found. [param find] takes some of them and gives
## an index or -1. [param skill] is anything that changes when the player can do more.
func among(body: PtBody, targets: Array, find: Callable, skill: int) -> Variant:
	var left := targets.filter(func(it: Variant) -> bool: return not _failed.has(_mark(it)))
	var marks := left.map(_mark)
	marks.sort()
	var key := [marks, skill, _mark(body.node)].hash()
	var known: Array = _answers.get(key, [])
	# A search that found nothing was dear, and would be as dear from a few steps on.
	if known.is_empty() or (known[1] != null and known[0].distance_to(body.at()) > body.radius):
		var index: int = -1 if left.is_empty() else find.call(left)
		_answers[key] = [body.at(), null if index < 0 else left[index]]
	return _answers[key][1]


## The index of the first of the goals that a search comes to, or -1.
func search(goals: Array[PtGoal], body: PtBody, navigator: PtNavigator) -> int:
	if navigator.straight(goals[0]) != null:
		return 0
	var any := PtAnyOf.new(body, goals)
	var route := navigator.scout(any)
	if not route.complete:
		return -1
	var index := any.brushed if route.grabs() else any.index_near(route.end())
	_scouted = [goals[index].target, route, Engine.get_process_frames()]
	return index


## The route that was just found to this target, or null.
func take_route(target: Variant) -> PtRoute:
	var last := _scouted
	_scouted = []
	if last.is_empty() or Engine.get_process_frames() - last[2] > FRESH_FRAMES:
		return null
	return last[1] if is_same(last[0], target) else null


## A node's own hash is that of its address, which a later node may get.
func _mark(target: Variant) -> int:
	return target.get_instance_id() if is_instance_valid(target) else hash(target)
