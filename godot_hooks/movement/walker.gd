extends RefCounted
## Takes the player to places, by input alone, in whatever way the game lets it move.
##
## A target is a node, a Vector2 or a Vector3. A result is {result, detail, evidence}.
## Any coroutine here may be abandoned at any await.

const PtActor := preload("actor.gd")
const PtBody := preload("body.gd")
const PtCalibration := preload("calibration.gd")
const PtChart := preload("chart.gd")
const PtChoice := preload("choice.gd")
const PtClickSteering := preload("click_steering.gd")
const PtFrontier := preload("frontier.gd")
const PtGait := preload("gait.gd")
const PtGoal := preload("goal.gd")
const PtGround := preload("ground.gd")
const PtHazard := preload("hazard.gd")
const PtJourney := preload("journey.gd")
const PtKeySteering := preload("key_steering.gd")
const PtObstacles := preload("obstacles.gd")
const PtPlaces := preload("../core/places.gd")
const PtPointer := preload("../stand_ins/calls/pointer.gd")
const PtResults := preload("results.gd")
const PtRoute := preload("route.gd")
const PtSight := preload("sight.gd")
const PtSteering := preload("steering.gd")
const PtStepper := preload("stepper.gd")
const PtTrail := preload("trail.gd")
const PtWalkMesh := preload("walk_mesh.gd")
const PtZone := preload("zone.gd")

## Turning by this much for each attempt never comes back to the same side.
const GOLDEN_ANGLE := 2.39996

var _actor: PtActor
## One for each kind of player that the game has had.
var _gaits: Dictionary[String, PtGait] = {}
## One for each area.
var _trails: Dictionary[String, PtTrail] = {}
var _steppers: Dictionary[String, PtStepper] = {}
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
	if not _attach() or _gait == null:
		return false
	if _gait.captures_on_click and not PtPointer.is_captured():
		await _actor.click(_actor.tree.root.get_visible_rect().get_center())
	if not _attach() or _gait == null:
		return false
	_body.measure()
	return true


## Options: within, until, attempt, run, and the nodes to avoid if not the usual exits and hazards.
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
	var ground := _ground(avoided, target)
	var goal := PtGoal.new(_body, target, within)
	ground.fences.forget(_actor.now() + 1, true)
	var result: Dictionary
	if _gait.style == PtGait.PtStyle.GRID:
		result = await _stepper(ground).travel(goal, within, until, attempt)
	else:
		if attempt > 0:
			await _go_round(goal, ground, options)
		var journey := _journey(ground, options)
		journey.navigator.scouted = _choice.take_route(target)
		result = await journey.travel(goal, nudge)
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
		var journey := _journey(_ground(_actor.to_avoid(target), target), {})
		if await journey.follower.land() and await journey.navigator.try_jumps() and _attach():
			found = null if _gait == null else _nearest(question[0], question[1])
	return found != null and not is_same(found, target)


## Turns toward the target, or pushes at it briefly, so that the game sees the player face it.
func face(target: Variant) -> void:
	if not await calibrate() or PtPlaces.position_of(target) == null:
		return
	var goal := PtGoal.new(_body, target)
	if _gait.style == PtGait.PtStyle.GRID:
		await _stepper(_ground()).face(goal.aim(_body.at()))
	elif _gait.style == PtGait.PtStyle.KEYS and (_gait.first_person or not _gait.strafes):
		await PtSight.new(_actor, _gait, _ground(), _steering).look_at(goal)
	elif _gait.style == PtGait.PtStyle.KEYS:
		var heading := PtPlaces.flat(goal.middle() - _body.at())
		var frames := 2 if _body.view != PtPlaces.PtView.SPACE else 6
		if heading.length() > _body.radius * 0.1:
			for _frame: int in clampi(int(heading.length() * 0.5 / _gait.pace), 1, frames):
				_steering.push(heading)
				await _actor.frame
	halt()
	await _actor.frame


## One frame of heading straight for the target. It needs an earlier [method go] or [method nudge].
func steer(target: Variant) -> void:
	var place: Variant = PtPlaces.position_of(target)
	if place == null or not _attach() or _gait == null:
		return
	var to := PtPlaces.to_space(place, _body.view) + PtPlaces.flat(_body.offset)
	if _gait.style == PtGait.PtStyle.GRID:
		_stepper(PtGround.new(_body)).steer(to)
	else:
		_steering.toward(to)


func halt() -> void:
	if _steering != null:
		_steering.halt()


## Whether any direction moves the player now. It ends close to where it began.
func nudge() -> bool:
	if not _attach():
		return false
	if _gait == null:
		return await calibrate()
	if _gait.style == PtGait.PtStyle.GRID:
		return await _stepper(_ground()).nudge()
	var body := _body
	var headings: Array = _headings().values()
	var ground := _ground()
	var free := headings.filter(_is_open.bind(ground))
	halt()
	for heading: Vector3 in free if not free.is_empty() else headings:
		var frames := await _shove(body, heading, 8 if _gait.style == PtGait.PtStyle.KEYS else 24)
		if frames > 0 and _gait.style == PtGait.PtStyle.KEYS and _gait.strafes:
			await _shove(body, -heading, frames)
		if frames > 0:
			return true
	return false


## Walks to the nearest ground in this area that the player has not been to. Options: as for go.
func roam(options := {}) -> Dictionary:
	if not await calibrate():
		return _cannot_move()
	var ground := _ground(options["avoid"] if options.has("avoid") else _actor.to_avoid(null))
	if _gait.style == PtGait.PtStyle.GRID:
		return await _stepper(ground).roam()
	var trail := _trail()
	var journey := _journey(ground, options)
	journey.roams = true
	if not await journey.follower.land() or not _body.alive():
		return _cannot_move()
	var route: PtRoute = await journey.navigator.plan(PtFrontier.new(_body, trail))
	if not route.complete:
		return PtResults.roamed_out(1.0)
	trail.visit(route.end())
	var result := await journey.travel(
		PtGoal.new(_body, _body.as_target(route.end())), nudge, route
	)
	halt()
	if result.result in ["done", "unreachable"]:
		return PtResults.done("Walked toward new ground.", {"covered": trail.patches.size()})
	return result


## The directions in which there is room to move.
func passable() -> Array[String]:
	var free: Array[String] = []
	if not _attach():
		return free
	var ground := PtGround.new(_body)
	if _gait != null and _gait.style == PtGait.PtStyle.GRID:
		return _stepper(_ground()).passable()
	var headings := _headings()
	for direction: String in headings:
		if _is_open(headings[direction], ground):
			free.append(direction)
	return free


## Game units a second.
func speed() -> float:
	if _attach() and _gait != null:
		return _gait.pace * PtPlaces.FPS
	return float(_actor.settings.get("speed", size() * 12.0))


## The body's radius, or a grid's cell.
func size() -> float:
	if not _attach():
		return PtBody.PLAIN_RADIUS_2D
	return _gait.cell if _gait != null and _gait.style == PtGait.PtStyle.GRID else _body.radius


## Everything that was found out about the way of moving, as label and text.
func describe() -> Dictionary:
	if not _attach() or _gait == null:
		return {}
	return _gait.describe().merged({"body radius": "%s units" % String.num(_body.radius, 2)})


## {inside: path} or {falling: true} for a badly placed player, or else {}.
func placement() -> Dictionary:
	if not _attach():
		return {}
	return PtObstacles.placement(_body)


## The walls round the player and these positions, or {} if nothing stops the player.
func chart(sights: Array) -> Dictionary:
	if not _attach() or not _body.solid or not _body.at().is_finite():
		return {}
	return PtChart.draw(_body, sights.map(PtPlaces.to_space.bind(_body.view)), _trail().reached)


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


func _is_in_the_world(target: Variant) -> bool:
	if typeof(PtPlaces.position_of(target)) != typeof(PtPlaces.position_of(_body.node)):
		return false
	if not target is Node:
		return true
	return not target is Control and target.get_viewport() == _body.node.get_viewport()


func _nearest(targets: Array, within: float) -> Variant:
	var reach := func(it: Variant) -> float: return within if within > 0.0 else _default_reach(it)
	var skill := [_gait.arcs.size(), _gait.step_height, _gait.powers, _trail().lifts.size()].hash()
	_choice.note_stage(_actor.senses.world.stage())
	return _choice.among(_body, targets.filter(_is_in_the_world), reach, _first_reached, skill)


func _first_reached(goals: Array[PtGoal]) -> int:
	var is_no_target := func(node: Node) -> bool:
		return not goals.any(
			func(it: PtGoal) -> bool:
				return it.target is Node and PtPlaces.are_related(node, it.target)
		)
	_body.measure()
	var ground := _ground(_actor.to_avoid(null).filter(is_no_target))
	if _gait.style == PtGait.PtStyle.GRID:
		return _stepper(ground).first_reached(goals)
	return _choice.search(goals, _body, _journey(ground, {}).navigator)


func _kind() -> String:
	var script: Script = _player.get_script()
	return _player.get_class() + ("" if script == null else script.resource_path)


func _adopt(gait: PtGait) -> void:
	_gait = gait
	var plain_view := PtPlaces.PtView.SPACE if _player is Node3D else PtPlaces.PtView.TOP_DOWN
	_body = PtBody.new(_player, plain_view if gait == null else gait.view)
	_steering = null
	if gait != null:
		_steering = (PtClickSteering if gait.style == PtGait.PtStyle.CLICK else PtKeySteering).new(
			_actor, gait, _body
		)


func _cannot_move() -> Dictionary:
	if not _attach():
		return PtResults.gone("player")
	var misplaced := placement()
	if misplaced.is_empty():
		return PtResults.immobile()
	misplaced["closest"] = PtPlaces.to_array(_body.at() - _body.offset, _body.view)
	return PtResults.unreachable(misplaced)


func _default_reach(target: Variant) -> float:
	return float(_actor.settings.get("reach", 0.0)) if typeof(target) == TYPE_OBJECT else 0.0


func _ground(avoid: Array = [], target: Variant = null) -> PtGround:
	var ground := PtGround.new(_body)
	ground.step_height = 0.0 if _gait == null else _gait.step_height
	if _actor.adapter.has("passable"):
		ground.permit = func(ends: Array) -> bool:
			return _actor.adapter.ask("passable", ends) != false
	elif _gait != null and _gait.style == PtGait.PtStyle.CLICK:
		ground.permit = PtWalkMesh.permit(_body)
	ground.fences = _trail().fences
	ground.misses = _trail().misses
	ground.lifts = _trail().lifts
	var place: Variant = PtPlaces.position_of(target)
	for zone: PtZone in _trail().hazards:
		if place == null or zone.gap(PtPlaces.to_space(place, _body.view), _body.height, 0.0) > 0.0:
			ground.shunned.append(zone)
	for node: Variant in avoid:
		if PtPlaces.position_of(node) == null or is_same(node, target):
			continue
		var zone := PtHazard.new(_body.view, node)
		if not zone.parts.is_empty():
			ground.shunned.append(zone)
	return ground


func _is_no_exit_in_the_way(node: Variant, blocker: String) -> bool:
	var id := PtPlaces.path_of(node)
	return not (id in _actor.guidance.exits and (blocker + "/").begins_with(id + "/"))


func _trail() -> PtTrail:
	var area: String = _actor.senses.world.area()
	if not _trails.has(area):
		_trails[area] = PtTrail.new(
			_body.radius, 0.0 if _gait == null else _gait.pace * PtPlaces.FPS
		)
	return _trails[area]


func _stepper(ground: PtGround) -> PtStepper:
	var area: String = _actor.senses.world.area()
	if not _steppers.has(area):
		_steppers[area] = PtStepper.new(_actor, _gait, ground)
	_steppers[area].prepare(ground)
	return _steppers[area]


func _journey(ground: PtGround, options: Dictionary) -> PtJourney:
	var journey := PtJourney.new(_actor, _gait, ground, _steering, _trail())
	journey.follower.until = options.get("until", Callable())
	journey.runs = options.get("run")
	return journey


## Goes to another side of the goal, if one can be got to, so as to come at it from there.
func _go_round(goal: PtGoal, ground: PtGround, options: Dictionary) -> void:
	var attempt: int = options.attempt
	var side := Vector3.BACK.rotated(Vector3.UP, GOLDEN_ANGLE * (attempt - 1))
	if _body.view == PtPlaces.PtView.SIDE:
		side = Vector3.RIGHT if attempt % 2 == 1 else Vector3.LEFT
	var distance := maxf(goal.extent(), options.get("within", 0.0)) + _body.girth * 3.0
	var standpoint := PtGoal.new(
		_body, _body.as_target(goal.middle() + side * distance), _body.radius * 1.5
	)
	var journey := _journey(ground, options)
	journey.navigator.most_tests = 3000
	var route: PtRoute = await journey.navigator.plan(standpoint)
	if route.complete and not route.one_way:
		journey.follower.goal = standpoint
		await journey.follower.follow(route)


func _headings() -> Dictionary:
	if _body.view == PtPlaces.PtView.SPACE:
		return {
			"north": Vector3.FORWARD,
			"south": Vector3.BACK,
			"west": Vector3.LEFT,
			"east": Vector3.RIGHT
		}
	var headings := {"left": Vector3.LEFT, "right": Vector3.RIGHT}
	if _body.view == PtPlaces.PtView.TOP_DOWN:
		headings.merge({"up": Vector3.FORWARD, "down": Vector3.BACK})
	return headings


func _is_open(heading: Vector3, ground: PtGround) -> bool:
	return ground.walk(_body.at(), _body.at() + heading * ground.cell) == PtGround.PtEnd.ARRIVED


## Pushes one way until the player gains speed that way. Returns the frames it took, or 0.
func _shove(body: PtBody, heading: Vector3, most: int) -> int:
	var steering := _steering
	var strafes := _gait.strafes
	var least := _gait.pace * 0.05
	var yaw := PtGait.yaw_of(body.node, PtGait.PtFrame.BODY) if body.alive() else 0.0
	var start := body.at()
	await _actor.frame
	var drift := (body.at() - start).dot(heading)
	var took := 0
	for frame: int in most:
		var before := body.at()
		steering.push(heading)
		await _actor.frame
		var turning := (
			body.alive() and not strafes and PtGait.yaw_of(body.node, PtGait.PtFrame.BODY) != yaw
		)
		if (body.at() - before).dot(heading) > maxf(drift, 0.0) + least or turning:
			took = frame + 1
			break
	steering.halt()
	return took
