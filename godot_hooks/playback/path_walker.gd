extends "playback_component.gd"
## Walks the avatar along a list of points, with the keys that were seen to move it in the
## recording.

const PtWaiting := preload("waiting.gd")

## A key is held if it points within about 67 degrees of the target, which gives eight directions.
const TOWARD := 0.38
## Distances in frames of walking: to pass a point, to arrive, and to count as off the path.
const PASSING_FRAMES := 6
const ARRIVING_FRAMES := 1.5
const DRIFT_FRAMES := 10
const STALLED_FRAMES := 30
## How many points are skipped after a sidestep, and the lengths of successive sidesteps.
const POINTS_LEFT_OUT := 4
const SIDESTEP_FRAMES: Array[int] = [8, 20, 40]

## Returns whether the game has sent the avatar on to the next step. That ends a walk as "held".
var is_sent_ahead: Callable

var _waiting: PtWaiting
var _last_keys: Array = []


func _init(step_player: RefCounted, waiting: PtWaiting) -> void:
	super(step_player)
	_waiting = waiting


## Returns the distance from the avatar to a place, or INF if there is no avatar.
func distance_to(place: Variant) -> float:
	var here: Variant = _probes.place()
	return here.distance_to(place) if here != null and typeof(here) == typeof(place) else INF


## Returns how many frames of walking lie between the avatar and a place.
func frames_to(place: Variant) -> float:
	return distance_to(place) / _probes.avatar().get("speed", 1.0)


## Returns how many frames of walking lie between the avatar and a recorded path's nearest point.
func frames_to_path(path: Array) -> float:
	var places := path.map(func(point: Array) -> Variant: return PtLocate.from_array(point.slice(1)))
	return places.map(frames_to).min() if path else INF


## Returns the vector to a place, in the keys' axes. In a side view only its x counts.
func offset_to(place: Variant) -> Vector2:
	var avatar := _probes.avatar()
	if avatar.is_empty() or typeof(place) != typeof(avatar["node"].global_position):
		return Vector2.ZERO
	var offset := PtProbes.as_seen(place - avatar["node"].global_position, avatar["node"])
	var climbs := func(key: Dictionary) -> bool:
		return absf(_direction_of(key).normalized().y) > TOWARD
	return offset if avatar["keys"].is_empty() or avatar["keys"].any(climbs) else Vector2(offset.x, 0)


## Walks through the points. Returns "" on arrival or once [param is_done], or else "blocked" or
## "held". [param presses_at] takes the index of each point passed, and returns other presses to
## hold.
func follow(points: Array, dialogue: Array, is_done: Callable, presses_at := Callable()) -> String:
	var index := 0
	var setbacks := 0
	var others := []
	while index < points.size():
		var is_last := index == points.size() - 1
		var end := await _walk_to(points[index], is_last, dialogue, is_done, others)
		if end == "done":
			break
		if end == "sent ahead":
			_input.hold_only([])
			return "held"
		if end == "stalled" and not (is_last and frames_to(points[index]) <= DRIFT_FRAMES):
			setbacks += 1
			var obstacle := await _sidestep(points[index], setbacks, is_done)
			if obstacle:
				_input.hold_only([])
				return obstacle
			index = mini(index + POINTS_LEFT_OUT, points.size() - 1)
			continue
		setbacks = 0
		others = presses_at.call(index) if presses_at.is_valid() else []
		index += 1
	_input.hold_only([])
	return ""


## Waits until an avatar that walks to a clicked place by itself has stopped.
func await_arrival() -> void:
	var before: Variant = null
	_waiting.begin()
	while not is_same(_probes.place(), before) and not _waiting.is_over():
		before = _probes.place()
		await _waiting.go_on(false)


## Turns the avatar by tapping these keys, unless they were the last to be held.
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
			await _advance_dialogue(dialogue)
			if is_sent_ahead.call():
				return "sent ahead"
		var avatar := _probes.avatar()
		var offset := offset_to(point)
		var left: float = offset.length() / avatar["speed"] if avatar else INF
		if left <= (ARRIVING_FRAMES if is_last else PASSING_FRAMES):
			return "arrived"
		stalled = 0 if left < nearest - 0.1 else stalled + 1
		nearest = minf(nearest, left)
		_hold(offset, others)
		await _actor.frame
	return "stalled"


## Advances any dialogue that has opened during the walk.
func _advance_dialogue(dialogue: Array) -> void:
	if _waiting.dialogue(dialogue):
		_input.hold_only([])
		_waiting.begin()
		while _waiting.dialogue(dialogue) and not _waiting.is_over():
			await _waiting.go_on()


## Sidesteps an obstacle. If no direction moves the avatar, it waits for the controls to unlock.
func _sidestep(point: Variant, setbacks: int, is_done: Callable) -> String:
	var before: Variant = _probes.place()
	var offset := offset_to(point)
	var frames: int = SIDESTEP_FRAMES[mini((setbacks - 1) / 2, SIDESTEP_FRAMES.size() - 1)]
	var side := offset.orthogonal() * (1 if setbacks % 2 else -1)
	for direction: Vector2 in [side, -offset]:
		_hold(direction)
		await _actor.frames(frames)
		if not is_same(_probes.place(), before):
			return "blocked" if setbacks > 2 * SIDESTEP_FRAMES.size() else ""
	_waiting.begin()
	while is_same(_probes.place(), before) and not is_done.call():
		if _waiting.is_over():
			return "held"
		_hold(-offset if _waiting.waited() / STALLED_FRAMES % 2 else offset)
		await _waiting.go_on()
	return ""


func _hold(offset: Vector2, others: Array = []) -> void:
	var presses := []
	for key: Dictionary in _probes.avatar().get("keys", []):
		if _direction_of(key).normalized().dot(offset.normalized()) > TOWARD:
			presses.append(key["press"])
	_last_keys = presses if presses else _last_keys
	_input.hold_only(presses + others)


static func _direction_of(key: Dictionary) -> Vector2:
	return Vector2(key["step"][0], key["step"][1])
