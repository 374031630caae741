extends RefCounted
## Takes the player to places, by input alone, in whatever way the game lets it move.
##
## A target is a node, a Vector2 or a Vector3. A result is {result, detail, evidence}.
## Any coroutine here may be abandoned at any await.

const PtActor := preload("actor.gd")
const PtBoard := preload("board.gd")
const PtBody := preload("body.gd")
const PtCalibration := preload("calibration.gd")
const PtChart := preload("chart.gd")
const PtChoice := preload("choice.gd")
const PtClickSteering := preload("click_steering.gd")
const PtGait := preload("gait.gd")
const PtGoal := preload("goal.gd")
const PtGround := preload("ground.gd")
const PtHazard := preload("hazard.gd")
const PtJourney := preload("journey.gd")
const PtObstacles := preload("obstacles.gd")
const PtPlaces := preload("../core/places.gd")
const PtPointer := preload("../stand_ins/calls/pointer.gd")
const PtRegion := preload("region.gd")
const PtResults := preload("results.gd")
const PtShortMoves := preload("short_moves.gd")
const PtSteering := preload("steering.gd")
const PtStepper := preload("stepper.gd")
const PtSuggestedRoutes := preload("suggested_routes.gd")
const PtTrail := preload("trail.gd")
const PtZone := preload("zone.gd")

const PtContext := PtJourney.PtContext  # gdlint: ignore=constant-name

var _actor: PtActor
## One for each kind of player that the game has had.
var _gaits: Dictionary[String, PtGait] = {}
## One for each area.
var _trails: Dictionary[String, PtTrail] = {}
var _regions: Dictionary[String, PtRegion] = {}
var _boards: Dictionary[String, PtBoard] = {}
var _choice := PtChoice.new()
var _player: Variant
var _area := ""
var _gait: PtGait
var _body: PtBody
var _steering: PtSteering


func _init(actor: PtActor) -> void:
	_actor = actor


## Finds out how the player moves, unless that is known. Returns whether it is.
func calibrate() -> bool:
	if _attach() and _gait == null:
		var kind := _kind()
		var gait: PtGait = await PtCalibration.new(_actor).run()
		if gait != null:
			_gaits[kind] = gait
			_player = null
			var facts := describe()
			var lines := facts.keys().map(
				func(label: String) -> String: return label + ": " + facts[label]
			)
			_actor.notes.tell("inferred", "; ".join(lines))
	if _knows_the_gait() and _gait.captures_on_click and not PtPointer.is_captured():
		await _actor.click(_actor.tree.root.get_visible_rect().get_center())
	if not _knows_the_gait():
		return false
	_body.measure()
	return true


## Options: within, until, attempt, and the nodes to avoid if not the usual exits and hazards.
func go(target: Variant, options := {}) -> Dictionary:
	var until: Callable = options.get("until", Callable())
	if until.is_valid() and until.call():
		return PtResults.done()
	if PtPlaces.position_of(target) == null:
		return PtResults.gone()
	if not await calibrate():
		return _cannot_move()
	if PtPlaces.position_of(target) == null:
		return PtResults.done() if until.is_valid() and until.call() else PtResults.gone()
	var within: float = options.get("within", _default_reach(target))
	var attempt: int = options.get("attempt", 0)
	var avoided: Array = options["avoid"] if options.has("avoid") else _actor.to_avoid(target)
	var context := _context(avoided, target)
	var goal := PtGoal.new(_body, target, within)
	context.ground.fences.forget(_actor.now() + 1, true)
	var result: Dictionary
	if _gait.style == PtGait.PtStyle.GRID:
		result = await _stepper(context).travel(goal, within, until, attempt)
	else:
		if attempt > 0:
			await _journey(context, options).go_round(goal, attempt, options.get("within", 0.0))
		var journey := _journey(context, options)
		journey.navigator.scouted = _choice.take_route(target)
		result = await journey.travel(goal)
		halt()
	if result.result == "unreachable":
		# An exit that is solid, such as a lift, may have to be climbed over.
		var rest := avoided.filter(_is_no_exit_in_the_way.bind(result.evidence.get("blocker", "")))
		if rest.size() < avoided.size():
			return await go(target, options.merged({"avoid": rest}, true))
		_choice.note_failure(target)
	return result


## Of these targets, the nearest by the way there; or null if that is not known. No frame passes.
## They come nearest first as the crow flies. [param within] is 0 for the usual reach.
func nearest(targets: Array, within: float) -> Variant:
	if not _attach() or _actor.adapter.has("path") or not targets.all(_is_in_the_world):
		return null
	var found: Variant = null if _gait == null else _nearest(targets, within)
	if found == null and (_gait == null or (_body.falls and not _gait.jumps_tried)):
		_choice.leave_open(targets, within)
	return found


## Where [method nearest] had no answer for want of knowing how the player moves, this finds that
## out. Returns whether the answer is then another target.
func finds_a_nearer(target: Variant) -> bool:
	var question := _choice.take_open(target)
	if question.is_empty() or not await calibrate():
		return false
	var found: Variant = _nearest(question[0], question[1])
	if found == null and _gait.style == PtGait.PtStyle.KEYS:
		var journey := _journey(_context(_actor.to_avoid(target), target))
		if await journey.follower.land() and await journey.navigator.abilities.try_jumps():
			found = _nearest(question[0], question[1]) if _knows_the_gait() else null
	return found != null and not is_same(found, target)


## Turns toward the target, or pushes at it briefly, so that the game sees the player face it.
func face(target: Variant) -> void:
	if not await calibrate() or PtPlaces.position_of(target) == null:
		return
	var goal := PtGoal.new(_body, target)
	if _gait.style == PtGait.PtStyle.GRID:
		await _stepper().face(goal.aim(_body.at()))
	elif _gait.style == PtGait.PtStyle.KEYS:
		await PtShortMoves.new(_context()).face(goal)
	halt()
	await _actor.frame


## One frame of heading straight for the target. It needs an earlier [method go] or [method nudge].
func steer(target: Variant) -> void:
	if PtPlaces.position_of(target) == null or not _knows_the_gait():
		return
	var to := _body.locate(target) + PtPlaces.flat(_body.offset)
	if _gait.style == PtGait.PtStyle.GRID:
		_stepper().steer(to)
	else:
		_steering.toward(to)


func halt() -> void:
	if _steering != null:
		_steering.halt()


## Whether any direction moves the player now. It ends close to where it began.
func nudge() -> bool:
	if not _knows_the_gait():
		return await calibrate()
	if _gait.style == PtGait.PtStyle.GRID:
		return await _stepper().nudge()
	return await PtShortMoves.new(_context()).nudge()


## Walks to the nearest ground in this area that the player has not been to. Options: as for go.
func roam(options := {}) -> Dictionary:
	if not await calibrate():
		return _cannot_move()
	var context := _context(options["avoid"] if options.has("avoid") else _actor.to_avoid(null))
	if _gait.style == PtGait.PtStyle.GRID:
		return await _stepper(context).roam()
	var journey := _journey(context, options)
	if not await journey.follower.land() or not _body.alive():
		return _cannot_move()
	return await journey.roam()


## The directions in which there is room to move.
func passable() -> Array:
	if not _attach():
		return []
	if _gait != null and _gait.style == PtGait.PtStyle.GRID:
		return _stepper().passable()
	return PtShortMoves.open_ways(PtGround.new(_body))


## Game units a second.
func speed() -> float:
	if _knows_the_gait():
		return _gait.pace * PtPlaces.FPS
	return float(_actor.settings.get("speed", size() * 12.0))


## The body's radius, or a grid's cell.
func size() -> float:
	if not _attach():
		return PtBody.PLAIN_RADIUS_2D
	return _gait.cell if _gait != null and _gait.style == PtGait.PtStyle.GRID else _body.radius


## Everything that was found out about the way of moving, as label and text.
func describe() -> Dictionary:
	if not _knows_the_gait():
		return {}
	return _gait.describe().merged({"body radius": "%s units" % String.num(_body.radius, 2)})


## {inside: path} or {falling: true} for a badly placed player, or else {}.
func placement() -> Dictionary:
	return PtObstacles.placement(_body) if _attach() else {}


## The walls round the player and these positions, or {} if nothing stops the player.
func chart(sights: Array) -> Dictionary:
	if not _attach() or not _body.solid or not _body.at().is_finite():
		return {}
	return PtChart.draw(_body, sights.map(_body.locate), _trail().reached)


## Follows the actor's player, which a change of scene replaces. Returns whether there is one.
func _attach() -> bool:
	if PtPlaces.position_of(_actor.player) == null:
		return false
	if not is_same(_player, _actor.player) or not _body.alive():
		var before := _body
		var heading: Vector3 = Vector3.ZERO if _steering == null else _steering.velocity
		_player = _actor.player
		_adopt(_gaits.get(_kind()))
		if before != null and not before.alive() and _area == _actor.senses.world.area():
			_trail().note_removal(_body, before.at(), heading)
	_area = _actor.senses.world.area()
	return true


func _knows_the_gait() -> bool:
	return _attach() and _gait != null


func _is_in_the_world(target: Variant) -> bool:
	if typeof(PtPlaces.position_of(target)) != typeof(PtPlaces.position_of(_body.node)):
		return false
	if not target is Node:
		return true
	return not target is Control and target.get_viewport() == _body.node.get_viewport()


func _nearest(targets: Array, within: float) -> Variant:
	var skill := [_gait.arcs.size(), _gait.step_height, _gait.powers, _trail().lifts.size()].hash()
	_choice.note_stage(_actor.senses.world.stage())
	return _choice.among(
		_body, targets.filter(_is_in_the_world), _first_reached.bind(within), skill
	)


func _first_reached(targets: Array, within: float) -> int:
	var goals: Array[PtGoal] = []
	for target: Variant in targets:
		goals.append(PtGoal.new(_body, target, within if within > 0.0 else _default_reach(target)))
	var nodes := targets.filter(func(it: Variant) -> bool: return it is Node)
	var is_no_target := func(node: Node) -> bool:
		return not nodes.any(PtPlaces.are_related.bind(node))
	_body.measure()
	var context := _context(_actor.to_avoid(null).filter(is_no_target))
	if _gait.style == PtGait.PtStyle.GRID:
		return _stepper(context).first_reached(goals)
	return _choice.search(goals, _body, _journey(context).navigator)


func _kind() -> String:
	var script: Script = _player.get_script()
	return _player.get_class() + ("" if script == null else script.resource_path)


func _adopt(gait: PtGait) -> void:
	_gait = gait
	var plain_view := PtPlaces.PtView.SPACE if _player is Node3D else PtPlaces.PtView.TOP_DOWN
	_body = PtBody.new(_player, plain_view if gait == null else gait.view)
	_steering = null
	if gait != null:
		var kind: GDScript = PtClickSteering if gait.style == PtGait.PtStyle.CLICK else PtSteering
		_steering = kind.new(_actor, gait, _body)


func _cannot_move() -> Dictionary:
	if not _attach():
		return PtResults.gone("player")
	var misplaced := placement()
	if misplaced.is_empty():
		return PtResults.immobile()
	misplaced["closest"] = _body.as_array(_body.at())
	return PtResults.unreachable(misplaced)


func _default_reach(target: Variant) -> float:
	return float(_actor.settings.get("reach", 0.0)) if typeof(target) == TYPE_OBJECT else 0.0


## What a walk to [param target] works with, which keeps out of [param avoid].
func _context(avoid: Array = [], target: Variant = null) -> PtContext:
	var context := PtContext.new()
	context.actor = _actor
	context.gait = _gait
	context.ground = _ground(avoid, target)
	context.steering = _steering
	context.trail = _trail()
	return context


func _ground(avoid: Array, target: Variant) -> PtGround:
	var ground := PtGround.new(_body)
	ground.step_height = _gait.step_height
	ground.fences = _trail().fences
	if _actor.adapter.has("passable"):
		ground.permit = func(ends: Array) -> bool:
			return _actor.adapter.ask("passable", ends) != false
	elif _gait.style == PtGait.PtStyle.CLICK:
		ground.permit = PtSuggestedRoutes.mesh_permit(_body)
	var place := _body.locate(target)
	for zone: PtZone in _trail().hazards:
		if not place.is_finite() or zone.gap(place, _body.height, 0.0) > 0.0:
			ground.shunned.append(zone)
	for node: Variant in avoid:
		if PtPlaces.position_of(node) != null and not is_same(node, target):
			var zone := PtHazard.new(_body.view, node)
			if not zone.is_empty():
				ground.shunned.append(zone)
	return ground


func _is_no_exit_in_the_way(node: Variant, blocker: String) -> bool:
	var id := PtPlaces.path_of(node)
	return not (id in _actor.guidance.exits and (blocker + "/").begins_with(id + "/"))


func _trail() -> PtTrail:
	var pace := 0.0 if _gait == null else _gait.pace * PtPlaces.FPS
	return _trails.get_or_add(_actor.senses.world.area(), PtTrail.new(_body.radius, pace))


func _stepper(context := _context()) -> PtStepper:
	var blank := PtBoard.new(_gait, context.ground)
	return PtStepper.new(context, _boards.get_or_add(_actor.senses.world.area(), blank))


func _journey(context: PtContext, options := {}) -> PtJourney:
	var region: PtRegion = _regions.get_or_add(_actor.senses.world.area(), PtRegion.new())
	var journey := PtJourney.new(context, region, nudge)
	journey.follower.until = options.get("until", Callable())
	return journey
