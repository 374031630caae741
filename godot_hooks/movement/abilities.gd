extends RefCounted
## The measurements that wait until a route depends on them: top speed, running and jumps.

const PtActor := preload("actor.gd")
const PtArc := preload("arc.gd")
const PtBody := preload("body.gd")
const PtGait := preload("gait.gd")
const PtGround := preload("ground.gd")
const PtTrials := preload("trials.gd")

## A jump that was measured this many frames ago may have changed.
const FRESH_FRAMES := 1200

var _actor: PtActor
var _gait: PtGait
var _ground: PtGround
var _body: PtBody
var _trials: PtTrials


func _init(actor: PtActor, gait: PtGait, ground: PtGround) -> void:
	_actor = actor
	_gait = gait
	_ground = ground
	_body = ground.body
	_trials = PtTrials.new(actor, _body)


func are_untried() -> bool:
	return _could_jump() and not _gait.jumps_tried


## Whether the story may have taught the player a better jump since they were measured.
func are_stale() -> bool:
	var aged: bool = _gait.actions.get("jump", "") != "" and _age() > FRESH_FRAMES
	return _could_jump() and (aged or _gait.jumps_stage != _actor.senses.world.stage())


func have_more_headroom() -> bool:
	if _gait.arcs.is_empty() or not _gait.arcs[-1].cramped:
		return false
	return not _body.sweep(_body.at(), Vector3.UP * (_gait.arcs[-1].peak * 1.5 + _body.radius))


## Improves on a rough pace, if there is much more room here than there was then.
func measure_pace() -> void:
	if not _gait.rough or _gait.style != PtGait.PtStyle.KEYS or _gait.always_runs:
		return
	await _stand_still()
	if _body.alive():
		var least := maxf(_gait.runway * 1.5, _body.radius * 4.0)
		var trial := await _trials.sprint(_gait, _ground, least)
		if trial != null and trial.top_pace > _gait.pace * 0.7:
			_gait.adopt(trial)


## The pace while "run" is held, or 0.
func measure_running() -> float:
	var action: String = _gait.actions.get("run", "")
	if action != "" and _gait.run_pace == 0.0:
		await _stand_still()
		if not _body.alive():
			return 0.0
		_actor.hands.hold(action)
		var trial := await _trials.sprint(_gait, _ground, _gait.pace * 8.0)
		_actor.hands.release(action)
		_gait.run_pace = 0.0 if trial == null else trial.top_pace
	return _gait.run_pace


## Tries a held jump, a tapped one and a second in mid-air, and keeps those that differ.
func measure_jumps() -> void:
	await _stand_still()
	var was_firm: bool = _actor.firm
	_actor.firm = true
	for action: String in _jump_keys():
		var full := PtArc.new("jump")
		await full.measure(_actor, _body, action)
		if full.peak > 0.0:
			_gait.actions["jump"] = action
			await _measure_variants(full, action)
		if full.peak > 0.0 or _actor.senses.mode(true) != "world":
			break
	_actor.firm = was_firm
	_gait.jumps_tried = true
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


func _jump_keys() -> Array:
	if _gait.actions.get("jump", "") != "":
		return [_gait.actions.jump]
	return _actor.guidance.moves.get("jump_guess", [])


func _could_jump() -> bool:
	return _body.falls and _gait.style == PtGait.PtStyle.KEYS


func _age() -> int:
	return _actor.now() - _gait.jumps_frame


func _stand_still() -> void:
	_actor.hands.release_all()
	await _trials.come_to_rest()
