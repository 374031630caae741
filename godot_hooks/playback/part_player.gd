extends "playback_component.gd"
## Plays the input of one recorded part, frame by frame, and steers a walk back onto its path.

const PtAiming := preload("aiming.gd")
const PtChecks := preload("../probes/checks.gd")
const PtPathClock := preload("path_clock.gd")
const PtPathWalker := preload("path_walker.gd")

## An avatar that is this many frames' walk from its path was teleported there.
const TELEPORTED_FRAMES := 120
const MOST_SETTLING_CHECKS := 30
## How often a part begins again if its input did not move the avatar at all.
const MOST_RESTARTS := 3

## Whether the last part ran to its end as recorded, so that the next part may continue from it.
var is_unbroken := true
## Whether input that depends on timing or on a bare position was given in other conditions.
var has_drifted := false
## Whether a walk did not keep to the time and the path of the recording.
var has_strayed := false
## Whether a faster avatar stood still for the time that it had gained, and whether it may skip
## that.
var has_waited_out := false
var may_be_early := false

var _walker: PtPathWalker
var _aiming: PtAiming
## The frames of the game and of the recording on which the last part ended.
var _ended_at := []
## The frames that a faster avatar has gained on the recording.
var _ahead := 0


func _init(step_player: RefCounted, walker: PtPathWalker, aiming: PtAiming) -> void:
	super(step_player)
	_walker = walker
	_aiming = aiming


## Plays a part. Returns "", or what stopped a walk. [param has_effect] is called every few frames.
func play(part: Dictionary, has_effect: Callable, restarts := 0) -> String:
	var delay := _actor.now() - int(part["frame"])
	_input.use_seeds_of(part["frame"])
	if not is_unbroken or _ended_at != [_actor.now(), part["frame"]]:
		_input.hold_only(part.get("held", []))
	var inputs: Array = part.get("inputs", [])
	var clock := PtPathClock.new(_walker, part.get("path", []), _aiming.is_verbatim)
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
		# Locked controls lose a tap for good. A clicked object, unlike an exit, may need no walk.
		var is_stuck := clock.is_overdue and restarts < MOST_RESTARTS and is_same(_probes.place(), start)
		if is_stuck and (part["kind"] == "walk" or part.get("effect", {}).has("scenes")):
			has_strayed = true
			release_all()
			return await play(part, has_effect, restarts + 1)
	has_drifted = has_drifted or part.get("actions", []).any(_is_timed_after.bind(clock.strayed_at))
	is_unbroken = clock.frame >= part["frames"]
	_ahead = maxi(0, _ahead + int(part["frame"]) + delay + clock.frame - _actor.now())
	await _let_time_catch_up()
	_ended_at = [_actor.now(), part["frame"] + part["frames"]]
	has_strayed = has_strayed or clock.strayed_at < INF
	if _aiming.is_verbatim and part["kind"] == "walk" and start != null and not clock.has_reached_end:
		return "blocked"
	if not is_unbroken and part["kind"] == "walk":
		var has_set_out := _walker.frames_to(start) > PtPathWalker.DRIFT_FRAMES
		var obstacle := await _steer(part, clock, has_effect)
		# Enemies are elsewhere when the timing differs, and one may have caught the avatar.
		has_drifted = has_drifted or (delay != 0 and has_set_out and _is_caught(part, obstacle))
		return obstacle
	inputs.slice(next_input).map(_input.give)
	if not is_unbroken:
		await _walker.await_arrival()
	return ""


func release_all() -> void:
	is_unbroken = false
	_input.hold_only([])


## Waits out the frames that a faster avatar gained, since the game's timers are no faster.
func _let_time_catch_up() -> void:
	var place: Variant = _probes.place()
	while _ahead > 0 and _input.is_idle() and is_same(_probes.place(), place) and not may_be_early:
		has_waited_out = true
		await _actor.keep_time()
		_ahead -= 1


## Steers along the rest of a walk's path, and gives its other presses at their recorded places.
func _steer(part: Dictionary, clock: PtPathClock, has_effect: Callable) -> String:
	var path: Array = part["path"].slice(clock.next_point)
	var presses_at := func(index: int) -> Array:
		var is_held := func(it: Dictionary) -> bool:
			return it["from"] <= path[index][0] + 4 and path[index][0] < it["to"]
		var held: Array = part.get("actions", []).filter(is_held)
		return held.map(func(it: Dictionary) -> Dictionary: return it["press"])
	var is_done := func() -> bool:
		return part.has("effect") and has_effect.call() and _probes.scenes() != part["scenes"]
	var places := path.map(PtPathClock.place_of)
	var obstacle := await _walker.follow(places, part.get("dialogue", []), is_done, presses_at)
	if obstacle.is_empty() and not is_done.call() and not await _settles_at(path[-1]):
		return "blocked"
	for line: Dictionary in part.get("inputs", []):
		var is_mouse_motion: bool = line.get("input", {}).get("kind") == "InputEventMouseMotion"
		if is_mouse_motion and line["frame"] >= clock.frame:
			_input.give(line)
	await _walker.face(part.get("facing", []))
	return obstacle


## Waits for the avatar to settle, and returns whether it is at the point. Steering ignores height.
func _settles_at(point: Array) -> bool:
	var before: Variant = null
	for _look: int in MOST_SETTLING_CHECKS:
		if _walker.frames_to(PtPathClock.place_of(point)) <= 2 * PtPathWalker.DRIFT_FRAMES:
			return true
		if is_same(_probes.place(), before):
			break
		before = _probes.place()
		await _actor.frames(PtPathClock.SAMPLE_FRAMES)
	return false


func _is_caught(part: Dictionary, obstacle: String) -> bool:
	var away := _walker.frames_to_path(part["path"])
	return obstacle == "held" or (obstacle == "blocked" and away > TELEPORTED_FRAMES)


static func _is_timed_after(action: Dictionary, frame: float) -> bool:
	var is_a_modifier := int(action["press"].get("keycode", 0)) in [KEY_SHIFT, KEY_CTRL, KEY_ALT]
	return action["from"] >= frame and not is_a_modifier
