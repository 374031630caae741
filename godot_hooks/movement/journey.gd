extends "short_moves.gd"
## One trip to one goal: plan, follow, and plan again until there, or until nothing is left to try.
##
## On a grid, stepper.gd takes its place, and answers the same calls of the walker.

const PtClimbs := preload("climbs.gd")
const PtFailedSearch := preload("failed_search.gd")
const PtFollower := preload("follower.gd")
const PtFrontier := preload("frontier.gd")
const PtNavigator := preload("navigator.gd")
const PtObstacles := preload("obstacles.gd")

## Setbacks allowed since the player last got nearer than ever.
const MOST_SETBACKS := 8
## Unseen walls that may be found by walking into them.
const MOST_FENCES := 120
## Frames allowed since the player last got nearer than ever, beyond the walk itself.
const LONGEST_CHASE := 3600
## How long a body that could move out of the way is given to start, and how often.
const WAIT_FRAMES := 150
const MOST_WAITS := 5
## A way of more than this many frames' walk is run.
const LONG_WAY := 60.0
## Turning by this much for each attempt never comes back to the same side.
const GOLDEN_ANGLE := 2.39996

var _failed_search: PtFailedSearch
var _navigator: PtNavigator
var _follower: PtFollower
var _goal: PtGoal
## Whether the goal is only one of many that would do, and not worth much trouble.
var _roams := false
var _climbs: PtClimbs
var _obstacles: PtObstacles
var _poses: Array
var _hazards_known: int
var _setbacks := 0
var _waits := 0
var _fences_found := 0
var _stuck_at := Vector3.INF


func _init(maker: RefCounted, failed_search: PtFailedSearch) -> void:
	super(maker)
	_failed_search = failed_search
	_hazards_known = _trail.hazards.size()
	_climbs = PtClimbs.new(self)
	_navigator = PtNavigator.new(self, failed_search)
	_follower = PtFollower.new(self)


## [param options] are those of the walker's go().
func travel(goal: PtGoal, options: Dictionary) -> Dictionary:
	_follower.until = options.get("until", Callable())
	if options.get("attempt", 0) > 0:
		await _go_round(goal, options.attempt, options.get("within", 0.0))
	return await _pursue(goal)


## The index of the goal that is the nearest by the way there, or -1. No frame passes.
func first_reached(goals: Array[PtGoal]) -> int:
	return 0 if _navigator.straight(goals[0]) != null else _navigator.scout(goals)


## Walks to the nearest ground that the player has not been to. Gives {} if the player never lands.
func roam() -> Dictionary:
	if not await _follower.land() or not _body.alive():
		return {}
	_roams = true
	var route := await _navigator.plan(PtFrontier.new(_body, _trail))
	if not route.complete:
		return PtResults.all_visited()
	_trail.visit(route.end())
	var result := await _pursue(_goal_at(route.end(), 0.0), route)
	if result.result in ["done", "unreachable"]:
		return PtResults.done("Walked toward new ground.", {"covered": _trail.patches.size()})
	return result


## Measures the jumps, unless that has been tried. Returns whether it had not.
func try_jumps() -> bool:
	if not await _follower.land() or not _navigator.abilities.are_untried():
		return false
	await _navigator.abilities.measure_pace()
	if _body.alive():
		await _navigator.abilities.measure_jumps()
	return true


func _pursue(goal: PtGoal, planned: PtRoute = null) -> Dictionary:
	_goal = goal
	_follower.goal = goal
	var least := INF
	var deadline := 0
	var began: int = _actor.now()
	var result := {}
	while result.is_empty():
		var landed := _navigator.ladders.hold_the_player() or await _follower.land()
		result = _result()
		if not result.is_empty():
			break
		if not landed or PtObstacles.placement(_body).has("inside") and not await nudge():
			return _given_up()
		_ground.follow_hazards()
		var route := planned if planned != null else await _navigator.plan(goal)
		if not route.complete and not _roams and _ground.fences.forget(began):
			continue
		if not route.complete and _roams:
			return PtResults.done()
		planned = null
		_obstacles = null
		if not route.complete and _body.alive():
			route = _toward_obstacle(route)
		if route.length() < least - _ground.cell:
			least = route.length()
			deadline = PtGameTime.turn() + int(least / _gait.pace) + LONGEST_CHASE
			_setbacks = 0
		if _setbacks > MOST_SETBACKS or PtGameTime.turn() > deadline:
			return _given_up()
		_follower.runs = route.length() > _gait.pace * LONG_WAY
		result = await _after(await _follower.follow(route), route)
	return result


## Goes to another side of a goal, if one can be got to, so as to come at it from there.
func _go_round(goal: PtGoal, attempt: int, within: float) -> void:
	var side := Vector3.BACK.rotated(Vector3.UP, GOLDEN_ANGLE * (attempt - 1))
	if _body.is_side_on:
		side = Vector3.RIGHT if attempt % 2 == 1 else Vector3.LEFT
	var distance := maxf(goal.extent(), within) + _body.girth * 3.0
	# The detour has parts of its own, so that nothing of it holds for the rest of the trip.
	var navigator := PtNavigator.new(self, _failed_search)
	var follower := PtFollower.new(self)
	navigator.most_tests = 3000
	follower.until = _follower.until
	follower.goal = _goal_at(goal.middle() + side * distance, 1.5)
	var route := await navigator.plan(follower.goal)
	if route.complete and not route.one_way:
		await follower.follow(route)


## With no way through, the player goes as near as it can if that is near, or else to the blocker.
func _toward_obstacle(nearest: PtRoute) -> PtRoute:
	_obstacles = PtObstacles.new(_navigator, _goal)
	_poses = _obstacles.blockers.map(_body.pose_of)
	if _obstacles.gateway < 0 or _goal.gap(nearest.end()) < _ground.cell * 6.0:
		return nearest
	var to_gateway := _navigator.route_to(_obstacles.gateway)
	return nearest if to_gateway.one_way else to_gateway


## The result if the trip is over, or else {}.
func _result() -> Dictionary:
	if _follower.satisfied or _goal.touched:
		return PtResults.done()
	if not _body.alive():
		return PtResults.gone("player")
	if not _goal.exists():
		var taken := _goal.gap(_body.at()) < _body.girth * 3.0
		return PtResults.done("The target vanished on contact.") if taken else PtResults.gone()
	_goal.measure()
	return PtResults.done() if _goal.gap(_body.at()) <= 0.0 else {}


func _after(status: PtFollower.PtStatus, route: PtRoute) -> Dictionary:
	var result := _result()
	if result.is_empty() and status == PtFollower.PtStatus.ARRIVED and _follower.coasts:
		_follower.coasts = false
		await _follower.wait(ceili(_gait.coast))
		result = _result()
	if not result.is_empty() or status == PtFollower.PtStatus.OUTDATED:
		return result
	var is_at_the_end := status != PtFollower.PtStatus.ASTRAY and route.complete
	if is_at_the_end and _goal.will_do(_body.at()) and _goal.detects_player():
		return PtResults.done()
	_setbacks += 1
	_ground.avoided.append_array(_trail.hazards.slice(_hazards_known))
	_hazards_known = _trail.hazards.size()
	if route.is_suggested:
		_navigator.suggested.are_trusted = false
	elif status == PtFollower.PtStatus.STUCK:
		return await _unstick()
	elif status == PtFollower.PtStatus.ENDED and not route.complete:
		return await _try_obstacle()
	await _follower.wait(1)
	return {}


## The player stopped where the plan said it would not.
func _unstick() -> Dictionary:
	var here := _body.at()
	if _body.sweep(here + Vector3.UP * _body.height * 0.05, _follower.heading * _body.radius):
		if here.distance_to(_stuck_at) < _body.radius:
			_ground.bumps.append(here + _follower.heading * _body.radius * 1.1)
		_stuck_at = here
		return {}
	var slid := await _measure_wall(_follower.waypoint, _goal.origin)
	if not slid and not await nudge():
		_ground.fences.all.pop_back()
		await _follower.wait(30)
		if not _follower.satisfied and _body.alive() and not await nudge():
			return PtResults.immobile()
		return {}
	_fences_found += 1
	_setbacks -= int(_fences_found < MOST_FENCES)
	if _roams:
		_ground.fences.extend_newest(_body.radius)
		return PtResults.done()
	return {}


## The search found no way, but it can't know of doors that open, bodies that give way or steps
## that the game's script climbs. So the player goes up to the obstacle and tries.
func _try_obstacle() -> Dictionary:
	var before := _body.at()
	var aim := _goal.aim(before)
	if _obstacles.gateway >= 0 and _goal.gap(before) >= _ground.cell * 6.0:
		aim = _obstacles.beyond
	if _ground.walk(before, before.move_toward(aim, _ground.cell * 2.0)) == PtGround.PtEnd.WALL:
		var wall := _ground.contact
		var inward := -PtPlaces.flat(_ground.facing).normalized()
		var frames := 20 + int(_ground.cell / _gait.pace)
		await _follower.press_on(before + inward * _ground.cell * 3.0, frames)
		if (_body.at() - wall).dot(inward) > 0.0:
			var rise := _body.at().y - before.y
			if _body.falls and rise > _gait.step_height and rise < _body.height:
				_gait.step_height = rise + _body.radius * 0.1
				_ground.step_height = _gait.step_height
			return {}
	if await _learns_more():
		return {}
	return _given_up() if _obstacles.failed_step else await _wait_for_blockers(_obstacles.blockers)


## What takes game time to find out is left until a search has failed, and then serves the next.
func _learns_more() -> bool:
	if not _body.falls:
		return await _navigator.crossings.discover(_navigator.search.failures, _navigator.search)
	if await _navigator.lifts.watch(_follower.wait):
		return true
	if _gait.arcs.is_empty():
		return await _climbs.walk_up(_goal, _obstacles, _navigator, _follower)
	return await _climbs.jump_up(_obstacles, _navigator, _follower)


func _wait_for_blockers(watched: Array) -> Dictionary:
	var lively := watched.slice(0, 2).any(_can_move)
	# A wanderer that is not the likeliest blocker is probably just passing.
	var most_waits := MOST_WAITS if watched.slice(0, 1).any(_can_move) else 2
	for _look: int in WAIT_FRAMES / 15 if lively else 1:
		if await _follower.wait(15 if lively else 1) != PtFollower.PtStatus.ENDED:
			return {}
		if watched.map(_body.pose_of) != _poses and _waits < most_waits:
			_waits += 1
			await _follower.wait(30 * _waits)
			return {}
	return _given_up()


func _can_move(collider: Variant) -> bool:
	if not is_instance_valid(collider):
		return true
	return PtBody.wanders(collider) or collider is AnimatableBody2D or collider is AnimatableBody3D


func _given_up() -> Dictionary:
	var evidence := PtObstacles.placement(_body)
	if evidence.is_empty() and _obstacles != null and _body.alive():
		evidence = _obstacles.evidence()
	if _navigator.lifts.exist():
		# What moving platforms allow is not known well enough to blame the level.
		for claim: String in ["trap", "ability", "searched_all"]:
			evidence.erase(claim)
	if evidence.has("falling") and _trail.footing.is_finite():
		evidence["footing"] = _body.as_array(_trail.footing)
	var is_unexplained := _obstacles == null and evidence.is_empty()
	if is_unexplained and _body.sweep(_body.at(), _follower.heading * _body.radius):
		var blocker := PtPlaces.path_of(_body.collider)
		evidence = {"blocker": blocker, "blockers": [blocker]}
	evidence.merge(_closest_approach(_body.at(), _goal))
	return PtResults.unreachable(evidence)
