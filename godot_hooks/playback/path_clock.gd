extends RefCounted
## The time inside a recorded walk, which passes as fast as the avatar gets along its path.
##
## So each key goes down and up at the place where it did, whatever the walking speed is now. While
## the avatar is just where it was in the recording, this is the game's own time.

const PtPlaces := preload("../core/places.gd")
const PtSteering := preload("steering.gd")

## The recording noted the avatar's place so often, and to two decimals.
const SAMPLE_FRAMES := 4
const ROUNDING := 0.02
## An avatar that stands still is waited for so long, as it may move from cell to cell in jumps.
const MOST_HELD_FRAMES := 90
## Below this share of its recorded speed, the avatar counts as standing still.
const LEAST_PACE := 0.1

var frame := 0
## The index of the point that the avatar is on its way to.
var next_point := 0
## Whether the avatar has left the path, so that the recorded input no longer fits.
var is_lost := false
## Whether input that is given verbatim has brought the avatar to the path's end.
var has_arrived := false
## The first frame that did not pass as it was recorded.
var strayed_at := INF

var _steering: PtSteering
var _path: Array
var _is_verbatim: bool
var _is_exact := true
var _held_frames := 0
var _last_way := Vector2.ZERO
var _longest_known_leg := 0.0


## Each point of [param path] is a frame and a position. With none, or if [param is_verbatim], time
## just passes.
func _init(steering: PtSteering, path: Array, is_verbatim: bool) -> void:
	_steering = steering
	_path = path
	_is_verbatim = is_verbatim
	_pass_points()


static func place_of(point: Array) -> Variant:
	return PtPlaces.from_array(point.slice(1))


## Takes in one frame of the game.
func tick() -> void:
	var frames := 1
	if 0 < next_point and next_point < _path.size():
		if _is_exact and frame + 1 >= _path[next_point][0]:
			_is_exact = _is_at(next_point)
			next_point += int(_is_exact)
		frames = 1 if _is_exact or _is_verbatim else _frames_to_match()
	strayed_at = strayed_at if frames == 1 else minf(strayed_at, frame)
	_held_frames = _held_frames + 1 if frames == 0 else 0
	frame += frames
	if _is_verbatim and _path:
		has_arrived = has_arrived or _steering.frames_to(place_of(_path[-1])) <= PtSteering.DRIFT_FRAMES
	_pass_points()


## 0 while the avatar is behind the recording and can catch up, and 2 while it is ahead.
func _frames_to_match() -> int:
	var way := _way_to(next_point)
	var leg := way - _way_to(next_point - 1)
	var due: float = _path[next_point][0]
	var span := minf(due - _path[next_point - 1][0], SAMPLE_FRAMES)
	if frame + 1 <= due - span or leg.length() < ROUNDING:
		return 1
	var speed := leg.length() / span
	var left := way.dot(leg.normalized())
	var is_gaining := (_last_way - way).dot(leg.normalized()) > speed * LEAST_PACE
	var is_awaited := frame + 1 >= due and left > _longest_leg() / 2
	var matching := due - left / speed
	if matching < frame + 0.5 and (is_gaining or is_awaited) and _held_frames < MOST_HELD_FRAMES:
		return 0
	return 2 if matching > frame + 1.5 else 1


## It is worked out when it is first needed, which on an unchanged game is never.
func _longest_leg() -> float:
	if _longest_known_leg == 0.0:
		for index: int in range(1, _path.size()):
			var leg := _way_to(index) - _way_to(index - 1)
			_longest_known_leg = maxf(_longest_known_leg, leg.length())
	return _longest_known_leg


func _pass_points() -> void:
	while next_point < _path.size() and _path[next_point][0] <= frame:
		var is_off := _steering.frames_to(place_of(_path[next_point])) > PtSteering.DRIFT_FRAMES
		if is_off and not _is_verbatim:
			is_lost = true
			strayed_at = minf(strayed_at, frame)
			return
		_is_exact = _is_exact and _is_at(next_point)
		next_point += 1
	if next_point < _path.size() and not _is_exact:
		_last_way = _way_to(next_point)


func _is_at(index: int) -> bool:
	return _steering.distance_to(place_of(_path[index])) <= ROUNDING


func _way_to(index: int) -> Vector2:
	return _steering.way_to(place_of(_path[index]))
