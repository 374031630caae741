extends RefCounted
## Presses a key for a moment, and measures what that did to the player.

const PtActor := preload("actor.gd")
const PtBody := preload("body.gd")
const PtGait := preload("gait.gd")
const PtGround := preload("ground.gd")
const PtPlaces := preload("../core/places.gd")
const PtTrial := preload("trial.gd")

## A grid step may show in the position only when its animation ends.
const LONGEST_STEP := 45
const LONGEST_PRESS := 60
const LONGEST_COAST := 150
## The longest run that a measurement takes, in body radii.
const RUNWAY := 48.0

## Frames to hold a key before deciding that it does nothing.
var patience := 16
## A movement too small to count.
var tiny: float
var waits_for_steps: bool

var _actor: PtActor
var _body: PtBody


func _init(actor: PtActor, body: PtBody) -> void:
	_actor = actor
	_body = body
	tiny = body.radius * 0.002
	waits_for_steps = not body.solid


## How far the player can go this way, up to a few radii, with no wall, edge or trigger.
func room(heading: Vector3) -> float:
	var from := _body.at()
	var free := _runway(PtGround.new(_body), heading, 6.0)
	var waist := Vector3.UP * _body.height * 0.5
	for radii: float in [2.0, 4.0]:
		var trigger := _body.thing_at(from + heading * _body.radius * radii + waist, true, -1)
		if trigger != null and trigger != _body.thing_at(from + waist, true, -1):
			free = minf(free, _body.radius * (radii - 1.0))
	return free


## Measures the pace afresh on the longest free stretch, if that is [param least] long or more.
## Returns null if it is not.
func sprint(gait: PtGait, ground: PtGround, least: float) -> PtTrial:
	var ways := {"right": gait.right, "left": -gait.right} if gait.strafes else {}
	if gait.view != PtPlaces.PtView.SIDE:
		ways.merge({"up": -gait.down, "down": gait.down})
	var best := ""
	for role: String in ways:
		var heading: Vector3 = ways[role].rotated(Vector3.UP, gait.twist(_body.node, gait.frame))
		var length := _runway(ground, heading, RUNWAY)
		if length > least:
			least = length
			best = role
	if best == "":
		return null
	gait.runway = least
	var can_stop := func(trial: PtTrial, _heading: Vector3) -> bool:
		return trial.furthest + trial.pace * (maxf(gait.coast, trial.held * 0.6) + 2.0) < least
	return await press(gait.actions[best], 2, can_stop)


## Holds an action until the player moves and [param extra] frames more, then waits for rest.
## It holds on while the player gathers speed and [param may_go_on] allows.
func press(action: String, extra: int, may_go_on := Callable()) -> PtTrial:
	var trial := PtTrial.new()
	if not _actor.hands.can(action) or not _body.alive():
		return trial
	var start := _body.at()
	var yaw := PtGait.yaw_of(_body.node, PtGait.PtFrame.BODY)
	var gain := 0.0
	_actor.hands.hold(action)
	while trial.held < LONGEST_PRESS and (trial.pace > 0.0 or trial.held < patience):
		var moved := await step(trial)
		var easing := (moved.length() - trial.pace) / maxf(gain, tiny)
		gain = moved.length() - trial.pace
		trial.top_pace = maxf(trial.pace, moved.length())
		trial.cut_short = gain > trial.pace * 0.02
		if trial.cut_short and easing > 0.5 and easing < 0.98 and trial.moving > 1:
			trial.top_pace += minf(gain * easing / (1.0 - easing), trial.top_pace * 5.0)
			trial.cut_short = false
		trial.held += 1
		trial.furthest = maxf(trial.furthest, _body.at().distance_to(start))
		trial.moving += int(moved.length() > tiny)
		trial.pace = maxf(trial.pace, moved.length() if moved.length() > tiny else 0.0)
		extra -= int(trial.pace > 0.0)
		if (
			extra < 0
			and not (
				gain > trial.pace * 0.02
				and may_go_on.is_valid()
				and may_go_on.call(trial, moved.normalized())
			)
		):
			break
	_actor.hands.release(action)
	var released := _body.at()
	await watch(trial, start)
	trial.shift = PtPlaces.flat(_body.at() - start)
	trial.coasted = PtPlaces.flat(_body.at() - released).length()
	if _body.alive():
		trial.turned = angle_difference(yaw, PtGait.yaw_of(_body.node, PtGait.PtFrame.BODY))
	return trial


## Waits for the player to stop.
func watch(trial: PtTrial, start: Vector3) -> void:
	var still := 0
	trial.frames = trial.held
	for frame: int in LONGEST_COAST:
		var moved := await step(trial)
		trial.furthest = maxf(trial.furthest, _body.at().distance_to(start))
		if moved.length() > maxf(tiny, trial.pace * 0.03):
			still = 0
			trial.frames = trial.held + frame + 1
		else:
			still += 1
		if still >= (LONGEST_STEP if waits_for_steps and trial.furthest < tiny else 3):
			return


func come_to_rest() -> void:
	for _frame: int in LONGEST_COAST:
		if (await step(PtTrial.new())).length() < tiny * 5.0:
			return


## One frame's movement on the level, less that of any platform underfoot.
func step(trial: PtTrial) -> Vector3:
	var before := _body.at()
	var began := _body.clock()
	while _body.clock() == began:
		await _actor.frame
	var moved := (_body.at() - before) / (_body.clock() - began)
	if _body.is_character():
		moved -= PtPlaces.to_space(_body.node.get_platform_velocity(), _body.view) / 60.0
		for index: int in _body.node.get_slide_collision_count():
			var normal: Variant = _body.node.get_slide_collision(index).get_normal()
			var facing := PtPlaces.to_space(normal, _body.view)
			trial.bumped = trial.bumped or facing.dot(moved.normalized()) < -0.75
	return PtPlaces.flat(moved)


func _runway(ground: PtGround, heading: Vector3, radii: float) -> float:
	var from := _body.at()
	var here := from
	for _stride: int in int(radii):
		var end := ground.walk(here, here + heading * _body.radius)
		if end == PtGround.PtEnd.WALL:
			here = ground.stop
		if end != PtGround.PtEnd.ARRIVED or ground.trespasses(here, ground.stop):
			break
		here = ground.stop
	return from.distance_to(here)
