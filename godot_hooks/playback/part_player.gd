extends "playback_component.gd"
## Gives the input of one part, frame by frame. A walk that leaves its path is steered back to it.

const PtAiming := preload("aiming.gd")
const PtChecks := preload("../probes/checks.gd")
const PtDice := preload("../stand_ins/calls/dice.gd")
const PtPathClock := preload("path_clock.gd")
const PtSteering := preload("steering.gd")

## An avatar that has so long to walk back to its path did not get there by stepping aside.
const PUT_ELSEWHERE_FRAMES := 120
const MOST_LOOKS_AT_A_FALL := 30

## Whether the last part ran to its end as it was recorded, so that the next may go on from it.
var is_unbroken := true
## Whether input that depends on timing or on a bare position was given in other conditions.
var has_drifted := false
## Whether a walk did not keep to the time and the path of the recording.
var has_strayed := false
## Whether a faster avatar stood still for the time that it had gained, and whether it need not.
var has_waited_out := false
var may_be_early := false

var _steering: PtSteering
var _aiming: PtAiming
## The frames of the game and of the recording on which the last part ended.
var _ended_at := []
## The frames that a faster avatar has gained on the recording.
var _ahead := 0


func _init(step_player: RefCounted, steering: PtSteering, aiming: PtAiming) -> void:
	super(step_player)
	_steering = steering
	_aiming = aiming


## Gives "", or what kept a walk from its end. [param has_effect] is asked every few frames.
func play(part: Dictionary, has_effect: Callable) -> String:
	var delay := _actor.now() - int(part["frame"])
	PtDice.set_back(delay)
	if not is_unbroken or _ended_at != [_actor.now(), part["frame"]]:
		_input.hold_only(part.get("held", []))
	var inputs: Array = part.get("inputs", [])
	var clock := PtPathClock.new(_steering, part.get("path", []), _aiming.is_verbatim)
	var start: Variant = _probes.place() if part.has("path") else null
	var next_input := 0
	is_unbroken = true
	while clock.frame < part["frames"] and not clock.is_lost:
		if part.has("onto") and clock.frame == part["drag_frames"]:
			await _aiming.aim_the_drop(part["onto"])
		while next_input < inputs.size() and inputs[next_input]["frame"] <= clock.frame:
			_input.give(inputs[next_input])
			next_input += 1
		await _actor.keep_time()
		clock.tick()
		if _actor.now() % PtChecks.LOOK_FRAMES == 0:
			has_effect.call()
	has_drifted = has_drifted or part.get("actions", []).any(_is_timed_after.bind(clock.strayed_at))
	is_unbroken = clock.frame >= part["frames"]
	_ahead = maxi(0, _ahead + int(part["frame"]) + delay + clock.frame - _actor.now())
	await _let_time_catch_up()
	_ended_at = [_actor.now(), part["frame"] + part["frames"]]
	has_strayed = has_strayed or clock.strayed_at < INF
	if _aiming.is_verbatim and part["kind"] == "walk" and start != null and not clock.has_arrived:
		return "blocked"
	if not is_unbroken and part["kind"] == "walk":
		var has_set_out := _steering.frames_to(start) > PtSteering.DRIFT_FRAMES
		var miss := await _steer(part, clock, has_effect)
		# An enemy is elsewhere at another time, and may have caught the avatar on its way.
		has_drifted = has_drifted or (delay != 0 and has_set_out and _is_caught(part, miss))
		return miss
	inputs.slice(next_input).map(_input.give)
	if not is_unbroken:
		await _steering.await_arrival()
	return ""


func let_go() -> void:
	is_unbroken = false
	_input.hold_only([])


## What ripens, patrols or opens by the clock is not ready sooner because the avatar is faster.
func _let_time_catch_up() -> void:
	var place: Variant = _probes.place()
	while _ahead > 0 and _input.is_idle() and is_same(_probes.place(), place) and not may_be_early:
		has_waited_out = true
		await _actor.keep_time()
		_ahead -= 1


## Follows the rest of a walk's path. Its other presses are given where they were, and not when.
func _steer(part: Dictionary, clock: PtPathClock, has_effect: Callable) -> String:
	var path: Array = part["path"].slice(clock.next_point)
	var on_the_way := func(index: int) -> Array:
		var is_held := func(it: Dictionary) -> bool:
			return it["from"] <= path[index][0] + 4 and path[index][0] < it["to"]
		var held: Array = part.get("actions", []).filter(is_held)
		return held.map(func(it: Dictionary) -> Dictionary: return it["press"])
	var is_done := func() -> bool:
		return part.has("effect") and has_effect.call() and _probes.scenes() != part["scenes"]
	var places := path.map(PtPathClock.place_of)
	var miss := await _steering.follow(places, part.get("dialogue", []), is_done, on_the_way)
	if miss.is_empty() and not is_done.call() and not await _comes_to(path[-1]):
		return "blocked"
	for line: Dictionary in part.get("inputs", []):
		var is_a_look: bool = line.get("input", {}).get("kind") == "InputEventMouseMotion"
		if is_a_look and line["frame"] >= clock.frame:
			_input.give(line)
	await _steering.face(part.get("facing", []))
	return miss


## Steering knows no heights, so it ends below a ledge too, or in the air above the point.
func _comes_to(point: Array) -> bool:
	var before: Variant = null
	for _look: int in MOST_LOOKS_AT_A_FALL:
		if _steering.frames_to(PtPathClock.place_of(point)) <= 2 * PtSteering.DRIFT_FRAMES:
			return true
		if is_same(_probes.place(), before):
			break
		before = _probes.place()
		await _actor.frames(PtPathClock.SAMPLE_FRAMES)
	return false


func _is_caught(part: Dictionary, miss: String) -> bool:
	var away: float = part["path"].map(PtPathClock.place_of).map(_steering.frames_to).min()
	return miss == "held" or (miss == "blocked" and away > PUT_ELSEWHERE_FRAMES)


static func _is_timed_after(action: Dictionary, frame: float) -> bool:
	var is_a_modifier := int(action["press"].get("keycode", 0)) in [KEY_SHIFT, KEY_CTRL, KEY_ALT]
	return action["from"] >= frame and not is_a_modifier
