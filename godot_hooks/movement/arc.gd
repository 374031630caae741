extends RefCounted
## One kind of jump: when its key is pressed, and the height that it has on each frame.

const PtActor := preload("actor.gd")
const PtBody := preload("body.gd")

const LONGEST_FLIGHT := 240

var label: String
## The frame on which the key is released, and the frame on which it is pressed again (or -1).
var release := LONGEST_FLIGHT
var second := -1
var peak := 0.0
var apex := 0
## Whether a ceiling cut the measured jump short.
var cramped := false

var _last_held := LONGEST_FLIGHT
var _heights := PackedFloat32Array([0.0])


func _init(name: String, release_on := LONGEST_FLIGHT, second_on := -1) -> void:
	label = name
	release = release_on
	second = second_on


## Holds or releases the key, as this jump requires on the given frame.
func update_key(actor: PtActor, action: String, frame: int) -> void:
	if frame < _last_held and (frame < release or (second >= 0 and frame >= second)):
		actor.hands.hold(action)
	else:
		actor.hands.release(action)


## Jumps on the spot, and records the height on each frame.
func measure(actor: PtActor, body: PtBody, action: String) -> void:
	var start := body.at()
	for frame: int in LONGEST_FLIGHT:
		update_key(actor, action, frame)
		await actor.frame
		var rise := body.at().y - start.y
		if peak > 0.0 and body.grounded() or (peak == 0.0 and frame > 20) or not body.alive():
			break
		if _has_bounced(rise):
			# The game jumps again for as long as the key is held.
			_last_held = apex + 2
			break
		_heights.append(rise)
		if rise > maxf(peak, body.radius * 0.05):
			peak = rise
			apex = frame + 1
	var halfway_up := start + Vector3.UP * peak * 0.5
	cramped = body.sweep(halfway_up, Vector3.UP * (peak * 0.6 + body.radius * 0.2))
	actor.hands.release(action)
	await actor.frames(3)
	_extend(body.radius)


func height(frame: int) -> float:
	return _heights[mini(frame, _heights.size() - 1)]


## Returns the first frame on which the jump is at or above this height.
func rises_to(level: float) -> int:
	for frame: int in apex:
		if _heights[frame] >= level:
			return frame
	return apex


## Returns the frame on which the jump comes down through this height.
func falls_to(level: float) -> int:
	var frame := apex
	while frame < _heights.size() - 1 and _heights[frame] > level:
		frame += 1
	return frame


func _has_bounced(rise: float) -> bool:
	var is_down := peak > 0.0 and _heights.size() > apex + 2 and _heights[-1] < peak * 0.2
	return is_down and rise > _heights[-1] + peak * 0.01


## Extrapolates the fall below the height at which the measured jump landed.
func _extend(radius: float) -> void:
	if _heights.size() < 6:
		return
	# Pairs of frames are compared, since slow physics moves the body on every other frame.
	var fall := (_heights[-3] - _heights[-1]) / 2.0
	var gain := maxf(fall - (_heights[-5] - _heights[-3]) / 2.0, 0.0) / 2.0
	if fall < radius * 0.01:
		gain = 2.0 * peak / maxi(apex * apex, 1)
	while _heights.size() < LONGEST_FLIGHT:
		fall += gain
		_heights.append(_heights[-1] - fall)
