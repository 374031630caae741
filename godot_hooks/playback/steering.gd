extends "playback_component.gd"
## Walks the avatar along points, with the keys that were seen to move it in the recording.

const PtWaiting := preload("waiting.gd")

## A key is held if its direction is within about 67 degrees of the way, which gives eight ways.
const TOWARD := 0.38
## Distances, as the frames that it takes to walk them.
const PASSING_FRAMES := 6
const ARRIVING_FRAMES := 1.5
const DRIFT_FRAMES := 10
const STALLED_FRAMES := 30
const POINTS_LEFT_OUT := 4
const SIDESTEP_FRAMES: Array[int] = [8, 20, 40]

var _waiting: PtWaiting
var _last_keys: Array = []


func _init(step_player: RefCounted, waiting: PtWaiting) -> void:
	super(step_player)
	_waiting = waiting


## INF if there is no avatar.
func distance_to(place: Variant) -> float:
	var here: Variant = _probes.place()
	return here.distance_to(place) if here != null and typeof(here) == typeof(place) else INF


## How many frames of walking lie between the avatar and a place.
func frames_to(place: Variant) -> float:
	return distance_to(place) / _probes.avatar().get("speed", 1.0)


## From the avatar to a place, as the keys see it. Seen from the side, only the way across counts.
func way_to(place: Variant) -> Vector2:
	var avatar := _probes.avatar()
	if avatar.is_empty() or typeof(place) != typeof(avatar["node"].global_position):
		return Vector2.ZERO
	var way := PtProbes.as_seen(place - avatar["node"].global_position, avatar["node"])
	var climbs := func(key: Dictionary) -> bool:
		return absf(_direction_of(key).normalized().y) > TOWARD
	return way if avatar["keys"].is_empty() or avatar["keys"].any(climbs) else Vector2(way.x, 0.0)


## Gives "" on arrival or as soon as [param is_done], and otherwise "blocked" or "held".
##
## [param on_the_way] is told the index of each point that is passed, and gives presses to hold.
func follow(points: Array, dialogue: Array, is_done: Callable, on_the_way := Callable()) -> String:
	var index := 0
	var setbacks := 0
	var others := []
	while index < points.size():
		var is_last := index == points.size() - 1
		var end := await _walk_to(points[index], is_last, dialogue, is_done, others)
		if end == "done":
			break
		if end == "stalled" and not (is_last and frames_to(points[index]) <= DRIFT_FRAMES):
			setbacks += 1
			var trouble := await _get_free(points[index], setbacks, is_done)
			if trouble:
				_input.hold_only([])
				return trouble
			index = mini(index + POINTS_LEFT_OUT, points.size() - 1)
			continue
		setbacks = 0
		others = on_the_way.call(index) if on_the_way.is_valid() else []
		index += 1
	_input.hold_only([])
	return ""


## For an avatar that walks by itself to where one has clicked.
func await_arrival() -> void:
	var before: Variant = null
	_waiting.begin()
	while not is_same(_probes.place(), before) and not _waiting.is_over():
		before = _probes.place()
		await _waiting.go_on(false)


## Turns as a press of these keys does, unless they were the last to be held.
func face(presses: Array) -> void:
	if presses and _last_keys and presses != _last_keys:
		_input.hold_only(presses)
		await _actor.frames(2)
		_input.hold_only([])
	_last_keys = []


func _walk_to(
	point: Variant, is_last: bool, dialogue: Array, is_done: Callable, others: Array
) -> String:
	var nearest := INF
	var stalled := 0
	while stalled < STALLED_FRAMES:
		if _actor.now() % PtWaiting.LOOK_FRAMES == 0:
			_waiting.look()
			if is_done.call():
				return "done"
			await _sit_out(dialogue)
		var avatar := _probes.avatar()
		var way := way_to(point)
		var left: float = way.length() / avatar["speed"] if avatar else INF
		if left <= (ARRIVING_FRAMES if is_last else PASSING_FRAMES):
			return "arrived"
		stalled = 0 if left < nearest - 0.1 else stalled + 1
		nearest = minf(nearest, left)
		_hold(way, others)
		await _actor.frame
	return "stalled"


## Pages through dialogue that has come up on the way.
func _sit_out(dialogue: Array) -> void:
	if _waiting.dialogue(dialogue):
		_input.hold_only([])
		_waiting.begin()
		while _waiting.dialogue(dialogue) and not _waiting.is_over():
			await _waiting.go_on()


## Steps aside. An avatar that moves in no direction is held by the game, which is waited for.
func _get_free(point: Variant, setbacks: int, is_done: Callable) -> String:
	var before: Variant = _probes.place()
	var way := way_to(point)
	var frames: int = SIDESTEP_FRAMES[mini((setbacks - 1) / 2, SIDESTEP_FRAMES.size() - 1)]
	var side := way.orthogonal() * (1 if setbacks % 2 else -1)
	for direction: Vector2 in [side, -way]:
		_hold(direction)
		await _actor.frames(frames)
		if not is_same(_probes.place(), before):
			return "blocked" if setbacks > 2 * SIDESTEP_FRAMES.size() else ""
	_waiting.begin()
	while is_same(_probes.place(), before) and not is_done.call():
		if _waiting.is_over():
			return "held"
		_hold(-way if _waiting.waited() / STALLED_FRAMES % 2 else way)
		await _waiting.go_on()
	return ""


func _hold(way: Vector2, others: Array = []) -> void:
	var presses := []
	for key: Dictionary in _probes.avatar().get("keys", []):
		if _direction_of(key).normalized().dot(way.normalized()) > TOWARD:
			presses.append(key["press"])
	_last_keys = presses if presses else _last_keys
	_input.hold_only(presses + others)


static func _direction_of(key: Dictionary) -> Vector2:
	return Vector2(key["step"][0], key["step"][1])
