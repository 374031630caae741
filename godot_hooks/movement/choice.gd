extends RefCounted
## Remembers which of a goal's targets is the nearest by the way there, and which were not reached.

const PtBody := preload("body.gd")

const MOST_REMEMBERED := 64

## [targets, within] for the questions that may have an answer once more is known of the player, by
## their first target.
var _open: Dictionary[int, Array] = {}
## [where the player stood, the answer] for each set of targets.
var _answers: Dictionary[int, Array] = {}
var _failed: Dictionary[int, bool] = {}
var _stage := ""


## A target that was not reached in play is passed over until the story moves on.
func note_failure(target: Variant) -> void:
	_failed[_mark(target)] = true


func leave_open(targets: Array, within: float) -> void:
	_open[_mark(targets[0])] = [targets, within]


## The open question whose first target this is, or []. All others are dropped.
func take_open(target: Variant) -> Array:
	var question: Array = _open.get(_mark(target), [])
	_open.clear()
	return question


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
	# A search that found nothing was costly, and would be as costly from a few steps on.
	if known.is_empty() or (known[1] != null and known[0].distance_to(body.at()) > body.radius):
		var index: int = -1 if left.is_empty() else find.call(left)
		_answers[key] = [body.at(), null if index < 0 else left[index]]
	return _answers[key][1]


## A node's own hash is that of its address, which a later node may get.
func _mark(target: Variant) -> int:
	return target.get_instance_id() if is_instance_valid(target) else hash(target)
