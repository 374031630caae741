extends "walk_part.gd"
## One trip to one goal: plan, follow, and plan again until there, or until nothing is left to try.

const PtClimbs := preload("climbs.gd")
const PtFollower := preload("follower.gd")
const PtFrontier := preload("frontier.gd")
const PtNavigator := preload("navigator.gd")
const PtObstacles := preload("obstacles.gd")
const PtRegion := preload("region.gd")
const PtResults := preload("results.gd")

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

var navigator: PtNavigator
var follower: PtFollower

var _goal: PtGoal
## Whether the goal is only one of many that would do, and not worth much trouble.
var _roams := false
var _nudge: Callable
var _climbs: PtClimbs
var _obstacles: PtObstacles
var _poses: Array
var _hazards_known: int
var _setbacks := 0
var _waits := 0
var _felt := 0
var _stuck_at := Vector3.INF


## [param nudge] is a coroutine that says whether the player can move at all.
func _init(context: PtContext, region: PtRegion, nudge: Callable) -> void:
	super(context)
	_nudge = nudge
	_hazards_known = _trail.hazards.size()
	_climbs = PtClimbs.new(context)
	navigator = PtNavigator.new(context, region)
	follower = PtFollower.new(context)


func travel(goal: PtGoal, planned: PtRoute = null) -> Dictionary:
	_goal = goal
	follower.goal = goal
	var least := INF
	var deadline := 0
	var began: int = _actor.now()
	var result := {}
	while result.is_empty():
		var landed := navigator.ladders.hold_the_player() or await follower.land()
		result = _verdict()
		if not result.is_empty():
			break
		if not landed or PtObstacles.placement(_body).has("inside") and not await _nudge.call():
			return _given_up()
		_ground.follow_hazards()
		var route := planned if planned != null else await navigator.plan(goal)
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
			deadline = _actor.now() + int(least / _gait.pace) + LONGEST_CHASE
			_setbacks = 0
		if _setbacks > MOST_SETBACKS or _actor.now() > deadline:
			return _given_up()
		follower.runs = route.length() > _gait.pace * LONG_WAY
		result = await _after(await follower.follow(route), route)
	return result


## Walks to the nearest ground that the player has not been to.
func roam() -> Dictionary:
	_roams = true
	var route := await navigator.plan(PtFrontier.new(_body, _trail))
	if not route.complete:
		return PtResults.roamed_out()
	_trail.visit(route.end())
	var result := await travel(_goal_at(route.end(), 0.0), route)
	_steering.halt()
	if result.result in ["done", "unreachable"]:
		return PtResults.done("Walked toward new ground.", {"covered": _trail.patches.size()})
	return result


## Goes to another side of a goal, if one can be got to, so as to come at it from there.
func go_round(goal: PtGoal, attempt: int, within: float) -> void:
	var side := Vector3.BACK.rotated(Vector3.UP, GOLDEN_ANGLE * (attempt - 1))
	if _body.is_side_on:
		side = Vector3.RIGHT if attempt % 2 == 1 else Vector3.LEFT
	var distance := maxf(goal.extent(), within) + _body.girth * 3.0
	follower.goal = _goal_at(goal.middle() + side * distance, 1.5)
	navigator.most_tests = 3000
	var route := await navigator.plan(follower.goal)
	if route.complete and not route.one_way:
		await follower.follow(route)


## With no way through, the player goes as near as it can if that is near, or else to the blocker.
func _toward_obstacle(nearest: PtRoute) -> PtRoute:
	_obstacles = PtObstacles.new(_context, navigator, _goal)
	_poses = _obstacles.blockers.map(_body.pose_of)
	if _obstacles.gateway < 0 or _goal.gap(nearest.end()) < _ground.cell * 6.0:
		return nearest
	var to_gateway := navigator.route_to(_obstacles.gateway)
	return nearest if to_gateway.one_way else to_gateway


## The result if the trip is over, or else {}.
func _verdict() -> Dictionary:
	if follower.satisfied or _goal.touched:
		return PtResults.done()
	if not _body.alive():
		return PtResults.gone("player")
	if not _goal.exists():
		var taken := _goal.gap(_body.at()) < _body.girth * 3.0
		return PtResults.done("The target vanished on contact.") if taken else PtResults.gone()
	_goal.measure()
	return PtResults.done() if _goal.gap(_body.at()) <= 0.0 else {}


func _after(status: PtFollower.PtStatus, route: PtRoute) -> Dictionary:
	var result := _verdict()
	if result.is_empty() and status == PtFollower.PtStatus.ARRIVED and follower.coasts:
		follower.coasts = false
		await follower.wait(ceili(_gait.coast))
		result = _verdict()
	if not result.is_empty() or status == PtFollower.PtStatus.OUTDATED:
		return result
	var is_at_the_end := status != PtFollower.PtStatus.ASTRAY and route.complete
	if is_at_the_end and _goal.will_do(_body.at()) and _goal.is_felt():
		return PtResults.done()
	_setbacks += 1
	_ground.shunned.append_array(_trail.hazards.slice(_hazards_known))
	_hazards_known = _trail.hazards.size()
	if route.is_suggested:
		navigator.suggested.are_trusted = false
	elif status == PtFollower.PtStatus.STUCK:
		return await _unstick()
	elif status == PtFollower.PtStatus.ENDED and not route.complete:
		return await _insist()
	await follower.wait(1)
	return {}


## The player stopped where the plan said it would not.
func _unstick() -> Dictionary:
	var here := _body.at()
	if _body.sweep(here + Vector3.UP * _body.height * 0.05, follower.heading * _body.radius):
		if here.distance_to(_stuck_at) < _body.radius:
			_ground.bumps.append(here + follower.heading * _body.radius * 1.1)
		_stuck_at = here
		return {}
	var fences := _ground.fences
	var slid := await fences.feel(_actor, _gait, _steering, _body, follower.waypoint, _goal.origin)
	if not slid and not await _nudge.call():
		fences.all.pop_back()
		await follower.wait(30)
		if not follower.satisfied and _body.alive() and not await _nudge.call():
			return PtResults.immobile()
		return {}
	_felt += 1
	_setbacks -= int(_felt < MOST_FENCES)
	if _roams:
		fences.extend_newest(_body.radius)
		return PtResults.done()
	return {}


## The search found no way, but it can't know of doors that open, bodies that give way or steps
## that the game's script climbs. So the player goes up to the obstacle and tries.
func _insist() -> Dictionary:
	var before := _body.at()
	var aim := _goal.aim(before)
	if _obstacles.gateway >= 0 and _goal.gap(before) >= _ground.cell * 6.0:
		aim = _obstacles.beyond
	if _ground.walk(before, before.move_toward(aim, _ground.cell * 2.0)) == PtGround.PtEnd.WALL:
		var wall := _ground.contact
		var inward := -PtPlaces.flat(_ground.facing).normalized()
		await follower.press_on(
			before + inward * _ground.cell * 3.0, 20 + int(_ground.cell / _gait.pace)
		)
		if (_body.at() - wall).dot(inward) > 0.0:
			var rise := _body.at().y - before.y
			if _body.falls and rise > _gait.step_height and rise < _body.height:
				_gait.step_height = rise + _body.radius * 0.1
				_ground.step_height = _gait.step_height
			return {}
	if await _learns_more():
		return {}
	return await _outwait(_obstacles.blockers) if _obstacles.failed_step.is_empty() else _given_up()


## What takes game time to find out is left until a search has failed, and then serves the next.
func _learns_more() -> bool:
	if not _body.falls:
		return await navigator.crossings.discover(navigator.search.failures, navigator.search)
	if await navigator.lifts.watch(follower.wait):
		return true
	if _gait.arcs.is_empty():
		return await _climbs.walk_up(_goal, _obstacles, navigator, follower)
	return await _climbs.jump_up(_obstacles, navigator, follower)


func _outwait(watched: Array) -> Dictionary:
	var lively := watched.slice(0, 2).any(_can_move)
	# A wanderer that is not the likeliest blocker is probably just passing.
	var most_waits := MOST_WAITS if watched.slice(0, 1).any(_can_move) else 2
	for _look: int in WAIT_FRAMES / 15 if lively else 1:
		if await follower.wait(15 if lively else 1) != PtFollower.PtStatus.ENDED:
			return {}
		if watched.map(_body.pose_of) != _poses and _waits < most_waits:
			_waits += 1
			await follower.wait(30 * _waits)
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
	if navigator.lifts.exist():
		# What moving platforms allow is not known well enough to blame the level.
		for claim: String in ["trap", "ability", "searched_all"]:
			evidence.erase(claim)
	if evidence.has("falling") and _trail.footing.is_finite():
		evidence["footing"] = _body.as_array(_trail.footing)
	var is_unexplained := _obstacles == null and evidence.is_empty()
	if is_unexplained and _body.sweep(_body.at(), follower.heading * _body.radius):
		var blocker := PtPlaces.path_of(_body.collider)
		evidence = {"blocker": blocker, "blockers": [blocker]}
	evidence.merge(_closest_approach(_body.at(), _goal))
	return PtResults.unreachable(evidence)
