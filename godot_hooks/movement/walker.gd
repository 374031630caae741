extends "walk_part.gd"
## Takes the player to places, by input alone, in whatever way the game lets it move.
##
## A target is a node, a Vector2 or a Vector3. A result is {result, detail, evidence}.
## Any coroutine here may be abandoned at any await.

const PtCalibration := preload("calibration.gd")
const PtChart := preload("chart.gd")
const PtChoice := preload("choice.gd")
const PtClickSteering := preload("click_steering.gd")
const PtFailedSearch := preload("failed_search.gd")
const PtHazard := preload("hazard.gd")
const PtJourney := preload("journey.gd")
const PtObstacles := preload("obstacles.gd")
const PtPointer := preload("../stand_ins/calls/pointer.gd")
const PtShortMoves := preload("short_moves.gd")
const PtStepper := preload("stepper.gd")
const PtSuggestedRoutes := preload("suggested_routes.gd")

## One for each kind of player that the game has had.
var _gaits: Dictionary[String, PtGait] = {}
## One for each area.
var _trails: Dictionary[String, PtTrail] = {}
var _failed_searches: Dictionary[String, PtFailedSearch] = {}
var _steppers: Dictionary[String, PtStepper] = {}
var _choice := PtChoice.new()
var _player: Variant
var _area := ""


func _init(actor: PtActor) -> void:
	_actor = actor


## Finds out how the player moves, unless that is known. Returns whether it is.
func calibrate() -> bool:
	if _attach() and _gait == null:
		var kind := _kind()
		var gait: PtGait = await PtCalibration.new(self).run()
		if gait != null:
			_gaits[kind] = gait
			_player = null
			var facts := describe()
			var lines := facts.keys().map(func(it: String) -> String: return it + ": " + facts[it])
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
	if PtPlaces.position_of(target) != null and not await calibrate():
		return _cannot_move()
	if PtPlaces.position_of(target) == null:
		return PtResults.done() if until.is_valid() and until.call() else PtResults.gone()
	var avoided: Array = options["avoid"] if options.has("avoid") else _actor.to_avoid(target)
	var trip := _trip(avoided, target)
	var goal := PtGoal.new(_body, target, options.get("within", _default_reach(target)))
	_trail.fences.forget(_actor.now() + 1, true)
	var result: Dictionary = await trip.travel(goal, options)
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
	if found == null and (_gait == null or (_body.falls and _gait.jumps_frame == 0)):
		_choice.leave_open(targets, within)
	return found


## Where [method nearest] had no answer for want of knowing how the player moves, this finds that
## out. Returns whether the answer is then another target.
func finds_a_nearer(target: Variant) -> bool:
	var question := _choice.take_open(target)
	if question.is_empty() or not await calibrate():
		return false
	var found: Variant = _nearest(question[0], question[1])
	if found == null and _gait.style == PtStyle.KEYS:
		if await _trip(_actor.to_avoid(target), target).try_jumps() and _knows_the_gait():
			found = _nearest(question[0], question[1])
	return found != null and not is_same(found, target)


## Turns toward the target, or pushes at it briefly, so that the game sees the player face it.
func face(target: Variant) -> void:
	if await calibrate() and PtPlaces.position_of(target) != null:
		await _trip().face(PtGoal.new(_body, target))
		halt()
		await _actor.frame


## One frame of heading straight for the target. It needs an earlier [method go] or [method nudge].
func steer(target: Variant) -> void:
	if PtPlaces.position_of(target) == null or not _knows_the_gait():
		return
	var to := _body.locate(target) + PtPlaces.flat(_body.offset)
	if _is_on_a_grid():
		_trip().steer(to)
	else:
		_steering.toward(to)


func halt() -> void:
	if _steering != null:
		_steering.halt()


## Whether any direction moves the player now. It ends close to where it began.
func nudge() -> bool:
	return await _trip().nudge() if _knows_the_gait() else await calibrate()


## Walks to the nearest ground in this area that the player has not been to. Options: avoid.
func roam(options := {}) -> Dictionary:
	if not await calibrate():
		return _cannot_move()
	var avoided: Array = options["avoid"] if options.has("avoid") else _actor.to_avoid(null)
	var result: Dictionary = await _trip(avoided).roam()
	halt()
	return result if result else _cannot_move()


## The directions in which there is room to move.
func passable() -> Array:
	if not _attach():
		return []
	return _trip().passable() if _is_on_a_grid() else PtShortMoves.open_ways(PtGround.new(_body))


## Game units a second.
func speed() -> float:
	if _knows_the_gait():
		return _gait.pace * PtGameTime.turns_per_second
	return float(_actor.settings.get("speed", size() * 12.0))


## The body's radius, or a grid's cell.
func size() -> float:
	if not _attach():
		return PtBody.PLAIN_RADIUS_2D
	return _gait.cell if _is_on_a_grid() else _body.radius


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
	return PtChart.draw(_body, sights.map(_body.locate), _trail_here().reached)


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
			_trail_here().note_removal(_body, before.at(), heading)
	_area = _actor.senses.world.area()
	return true


func _knows_the_gait() -> bool:
	return _attach() and _gait != null


func _is_on_a_grid() -> bool:
	return _gait != null and _gait.style == PtStyle.GRID


func _is_in_the_world(target: Variant) -> bool:
	if typeof(PtPlaces.position_of(target)) != typeof(PtPlaces.position_of(_body.node)):
		return false
	if not target is Node:
		return true
	return not target is Control and target.get_viewport() == _body.node.get_viewport()


func _nearest(targets: Array, within: float) -> Variant:
	var skill := [_gait.arcs.size(), _gait.step_height, _gait.powers, _trail_here().lifts.size()]
	var in_the_world := targets.filter(_is_in_the_world)
	_choice.note_stage(_actor.senses.world.stage())
	return _choice.among(_body, in_the_world, _first_reached.bind(within), skill.hash())


func _first_reached(targets: Array, within: float) -> int:
	var goals: Array[PtGoal] = []
	for target: Variant in targets:
		goals.append(PtGoal.new(_body, target, within if within > 0.0 else _default_reach(target)))
	var nodes := targets.filter(func(it: Variant) -> bool: return it is Node)
	var is_no_target := func(node: Node) -> bool:
		return not nodes.any(PtPlaces.are_related.bind(node))
	_body.measure()
	return _trip(_actor.to_avoid(null).filter(is_no_target)).first_reached(goals)


func _kind() -> String:
	var script: Script = _player.get_script()
	return _player.get_class() + ("" if script == null else script.resource_path)


func _adopt(gait: PtGait) -> void:
	_gait = gait
	var plain_view := PtPlaces.PtView.SPACE if _player is Node3D else PtPlaces.PtView.TOP_DOWN
	_body = PtBody.new(_player, plain_view if gait == null else gait.view)
	_steering = null
	if gait != null:
		var kind: GDScript = PtClickSteering if gait.style == PtStyle.CLICK else PtSteering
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


## The stepper or a new journey, for a walk to [param target] that keeps out of [param avoid].
func _trip(avoid: Array = [], target: Variant = null) -> RefCounted:
	_trail = _trail_here()
	_ground = _ground_for(avoid, target)
	if not _is_on_a_grid():
		return PtJourney.new(self, _failed_searches.get_or_add(_area, PtFailedSearch.new(self)))
	var stepper: PtStepper = _steppers.get_or_add(_area, PtStepper.new(self))
	stepper.join(self)
	stepper.survey()
	return stepper


func _ground_for(avoid: Array, target: Variant) -> PtGround:
	var ground := PtGround.new(_body)
	ground.step_height = _gait.step_height
	ground.fences = _trail.fences
	if _actor.adapter.has("passable"):
		ground.permit = func(ends: Array) -> bool:
			return _actor.adapter.ask("passable", ends) != false
	elif _gait.style == PtStyle.CLICK:
		ground.permit = PtSuggestedRoutes.mesh_permit(_body)
	var place := _body.locate(target)
	for zone: PtZone in _trail.hazards:
		if not place.is_finite() or zone.gap(place, _body.height, 0.0) > 0.0:
			ground.avoided.append(zone)
	for node: Variant in avoid:
		if PtPlaces.position_of(node) != null and not is_same(node, target):
			var zone := PtHazard.new(_body.view, node)
			if not zone.is_empty():
				ground.avoided.append(zone)
	return ground


func _is_no_exit_in_the_way(node: Variant, blocker: String) -> bool:
	var id := PtPlaces.path_of(node)
	return not (id in _actor.guidance.exits and (blocker + "/").begins_with(id + "/"))


func _trail_here() -> PtTrail:
	var pace := 0.0 if _gait == null else _gait.pace * PtGameTime.turns_per_second
	return _trails.get_or_add(_actor.senses.world.area(), PtTrail.new(_body.radius, pace))
