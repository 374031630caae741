extends "trials.gd"
## The measurements that wait until a route depends on them: top speed, running and jumps.

## A jump that was measured this many frames ago may have changed.
const FRESH_FRAMES := 1200
## The longest run that a measurement takes, in body radii.
const RUNWAY := 48.0


func are_untried() -> bool:
	return _could_jump() and _gait.jumps_frame == 0


## Whether the story may have taught the player a better jump since they were measured.
func are_stale() -> bool:
	var aged: bool = (
		_gait.actions.get("jump", "") != "" and _actor.now() - _gait.jumps_frame > FRESH_FRAMES
	)
	return _could_jump() and (aged or _gait.jumps_stage != _actor.senses.world.stage())


func have_more_headroom() -> bool:
	if _gait.arcs.is_empty() or not _gait.arcs[-1].cramped:
		return false
	return not _body.sweep(_body.at(), Vector3.UP * (_gait.arcs[-1].peak * 1.5 + _body.radius))


## Improves on a rough pace, if there is much more room here than there was then.
func measure_pace() -> void:
	if not _gait.rough or _gait.style != PtStyle.KEYS or _gait.always_runs:
		return
	await _stand_still()
	var trial := await _sprint(maxf(_gait.runway * 1.5, _body.radius * 4.0))
	if trial.top_pace > _gait.pace * 0.7:
		_adopt(trial)


## The pace while "run" is held, or 0.
func measure_running() -> float:
	var action: String = _gait.actions.get("run", "")
	if action != "" and _gait.run_pace == 0.0:
		await _stand_still()
		if not _body.alive():
			return 0.0
		_actor.hands.hold(action)
		_gait.run_pace = (await _sprint(_gait.pace * 8.0)).top_pace
		_actor.hands.release(action)
	return _gait.run_pace


## Tries a held jump, a tapped one and a second in mid-air, and keeps those that differ.
func measure_jumps() -> void:
	await _stand_still()
	var was_firm: bool = _actor.firm
	_actor.firm = true
	var known: String = _gait.actions.get("jump", "")
	for action: String in [known] if known else _actor.guidance.moves.get("jump_guess", []):
		var full := PtArc.new("jump")
		await full.measure(_actor, _body, action)
		if full.peak > 0.0:
			_gait.actions["jump"] = action
			await _measure_variants(full, action)
		if full.peak > 0.0 or _actor.senses.mode(true) != "world":
			break
	_actor.firm = was_firm
	_gait.jumps_stage = _actor.senses.world.stage()
	_gait.jumps_frame = _actor.now()


func _measure_variants(full: PtArc, action: String) -> void:
	var double := PtArc.new("double jump", full.apex - 1, full.apex + 1)
	var short := PtArc.new("short jump", maxi(full.apex >> 2, 2))
	await short.measure(_actor, _body, action)
	await double.measure(_actor, _body, action)
	var arcs := [short, full] if short.peak > 0.0 and short.peak < full.peak * 0.85 else [full]
	if double.peak > full.peak * 1.15:
		arcs.append(double)
	arcs[-1].cramped = full.cramped or double.cramped
	if _gait.arcs.is_empty() or arcs[-1].peak > _gait.arcs[-1].peak * 1.02:
		_gait.arcs = arcs
	elif not arcs[-1].cramped:
		_gait.arcs[-1].cramped = false


func _could_jump() -> bool:
	return _body.falls and _gait.style == PtStyle.KEYS


func _stand_still() -> void:
	_actor.hands.release_all()
	for _frame: int in LONGEST_COAST:
		if (await _step()).length() < _tiny * 5.0:
			return


## Measures the pace afresh on the longest free stretch, if that is [param least] long or more.
## If it is not, the trial shows no pace.
func _sprint(least: float) -> PtTrial:
	var ways := {"right": _gait.right, "left": -_gait.right} if _gait.strafes else {}
	if not _body.is_side_on:
		ways.merge({"up": -_gait.down, "down": _gait.down})
	var best := ""
	for role: String in ways if _body.alive() else {}:
		var heading: Vector3 = ways[role].rotated(Vector3.UP, _gait.twist(_body.node, _gait.frame))
		var length := _runway(heading, RUNWAY)
		if length > least:
			least = length
			best = role
	if best == "":
		return PtTrial.new()
	_gait.runway = least
	var can_stop := func(trial: PtTrial, _heading: Vector3) -> bool:
		return trial.furthest + trial.pace * (maxf(_gait.coast, trial.held * 0.6) + 2.0) < least
	return await _press(_gait.actions[best], 2, can_stop)
