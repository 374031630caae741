extends "walk_part.gd"
## The base of the parts that press a key for a moment, and measure what that did to the player.

## A grid step may show in the position only when its animation ends.
const LONGEST_STEP := 45
const LONGEST_PRESS := 60
const LONGEST_COAST := 150


## What one press did.
class PtTrial:
	var start: Vector3
	var shift := Vector3.ZERO
	## The last frame's movement while the key was down, and the movement after that.
	var pace := 0.0
	var coasted := 0.0
	## The pace that it was tending to.
	var top_pace := 0.0
	## Whether it was still gathering speed at an even rate, so that its top pace is unknown.
	var cut_short := false
	## Whether it ran into something.
	var bumped := false
	var furthest := 0.0
	var turned := 0.0
	var held := 0
	## The frames with movement while the key was down, and the frames until the player rested.
	var moving := 0
	var frames := 0


## Frames to hold a key before deciding that it does nothing.
var _patience := 16
## A movement too small to count.
var _tiny: float:
	get:
		return _body.radius * 0.002


## Holds an action until the player moves and [param extra] frames more, then waits for rest.
## It holds on while the player gathers speed and [param may_go_on] allows.
func _press(action: String, extra: int, may_go_on := Callable()) -> PtTrial:
	var trial := PtTrial.new()
	if not _actor.hands.can(action) or not _body.alive():
		return trial
	trial.start = _body.at()
	var yaw := _yaw(PtFrame.BODY)
	var gain := 0.0
	_actor.hands.hold(action)
	while trial.held < LONGEST_PRESS and (trial.pace > 0.0 or trial.held < _patience):
		var moved := await _step(trial)
		var easing := (moved.length() - trial.pace) / maxf(gain, _tiny)
		gain = moved.length() - trial.pace
		trial.top_pace = maxf(trial.pace, moved.length())
		trial.cut_short = gain > trial.pace * 0.02
		if trial.cut_short and easing > 0.5 and easing < 0.98 and trial.moving > 1:
			trial.top_pace += minf(gain * easing / (1.0 - easing), trial.top_pace * 5.0)
			trial.cut_short = false
		trial.held += 1
		trial.moving += int(moved.length() > _tiny)
		trial.pace = maxf(trial.pace, moved.length() if moved.length() > _tiny else 0.0)
		extra -= int(trial.pace > 0.0)
		var may_gain := gain > trial.pace * 0.02 and may_go_on.is_valid()
		if extra < 0 and not (may_gain and may_go_on.call(trial, moved.normalized())):
			break
	_actor.hands.release(action)
	var released := _body.at()
	await _watch(trial)
	trial.shift = PtPlaces.flat(_body.at() - trial.start)
	trial.coasted = PtPlaces.flat(_body.at() - released).length()
	if _body.alive():
		trial.turned = angle_difference(yaw, _yaw(PtFrame.BODY))
	return trial


## Waits for the player to stop.
func _watch(trial: PtTrial) -> void:
	var may_step: bool = not _body.solid or _actor.settings.get("movement") == "grid"
	var still := 0
	trial.frames = trial.held
	for frame: int in LONGEST_COAST:
		var moved := await _step(trial)
		if moved.length() > maxf(_tiny, trial.pace * 0.03):
			still = 0
			trial.frames = trial.held + frame + 1
		else:
			still += 1
		if still >= (LONGEST_STEP if may_step and trial.furthest < _tiny else 3):
			return


## One frame's movement on the level, less that of any platform underfoot.
func _step(trial := PtTrial.new()) -> Vector3:
	var before := _body.at()
	var began := _body.clock()
	while _body.clock() == began:
		await _actor.frame
	trial.furthest = maxf(trial.furthest, _body.at().distance_to(trial.start))
	var moved := (_body.at() - before) / (_body.clock() - began)
	if _body.is_character():
		var carried := PtPlaces.to_space(_body.node.get_platform_velocity(), _body.view)
		moved -= carried / PtGameTime.turns_per_second
		for index: int in _body.node.get_slide_collision_count():
			var normal: Variant = _body.node.get_slide_collision(index).get_normal()
			var facing := PtPlaces.to_space(normal, _body.view)
			trial.bumped = trial.bumped or facing.dot(moved.normalized()) < -0.75
	return PtPlaces.flat(moved)


func _runway(heading: Vector3, radii: float) -> float:
	var from := _body.at()
	var here := from
	for _stride: int in int(radii):
		var end := _ground.walk(here, here + heading * _body.radius)
		if end == PtGround.PtEnd.WALL:
			here = _ground.stop
		if end != PtGround.PtEnd.ARRIVED or _ground.trespasses(here, _ground.stop):
			break
		here = _ground.stop
	return from.distance_to(here)


## Takes the pace and the coasting from a trial.
func _adopt(trial: PtTrial) -> void:
	_gait.pace = trial.top_pace
	_gait.rough = trial.cut_short or trial.bumped
	var coast := trial.coasted / maxf(trial.pace, _gait.pace * 0.01)
	_gait.coast = maxf(coast, _gait.coast if trial.bumped else 0.0)
