extends "walk_part.gd"
## Tries to get up what a failed search took to be too high. Only trying tells whether the game's
## script climbs steps, jumps higher at speed, or pulls the player up the last of a ledge.

const PtFollower := preload("follower.gd")
const PtNavigator := preload("navigator.gd")
const PtObstacles := preload("obstacles.gd")

## Heights of step that are tried, as parts of the body's height.
const RISES: Array[float] = [0.3, 0.21, 0.15]
const MOST_TESTS := 15000
## The highest ledge that is tried, as a multiple of the measured jump.
const HIGHEST := 1.3
## Frames of running before the jump, beyond those that gathering speed takes.
const RUN_UP := 12.0

var _has_tried_stairs := false


## Tries a way to a goal overhead that has steps in it. Returns whether the player got up one.
func walk_up(
	goal: PtGoal, obstacles: PtObstacles, navigator: PtNavigator, follower: PtFollower
) -> bool:
	var closest := navigator.search.places[navigator.search.closest]
	if _has_tried_stairs or goal.origin.y < closest.y + _body.height * 0.5:
		return false
	_has_tried_stairs = true
	var route: PtRoute = null
	var rise := 0.0
	for part: float in RISES:
		_ground.step_height = _body.height * part
		if _ground.step_height <= _gait.step_height:
			break
		var lower := navigator.explore(_body.at(), goal, MOST_TESTS)
		if not lower.complete:
			break
		route = lower
		rise = _ground.step_height
	_ground.step_height = _gait.step_height
	var step := {} if route == null else _first_step(route, obstacles)
	if step.is_empty():
		return false
	var status := await follower.follow(route)
	if not _body.alive() or _body.at().y > step.beyond.y - step.takes * 0.2:
		_gait.step_height = rise
		_ground.step_height = rise
		return true
	obstacles.failed_step = step if status == PtFollower.PtStatus.STUCK else {}
	return obstacles.failed_step.is_empty()


## The first sudden rise in the floor under a route that is more than the body rolls over.
func _first_step(route: PtRoute, obstacles: PtObstacles) -> Dictionary:
	var best := obstacles.highest_step()
	var spacing := _body.radius * 0.1
	var here := route.start
	for leg: PtLeg in route.legs:
		if leg is PtLink:
			here = leg.to
		while PtPlaces.flat(leg.to - here).length() > spacing:
			here += PtPlaces.flat(leg.to - here).limit_length(spacing)
			if not _ground.has_floor(here, _body.height * 0.5, _body.height):
				continue
			var takes := _body.point.y - here.y
			if takes > maxf(best, spacing * 2.0):
				return obstacles.describe_floor("ledge", takes, best)
			here.y = _body.point.y
	return {}


## Jumps at a ledge that is just above the measured jump. Returns whether the player got up.
func jump_up(obstacles: PtObstacles, navigator: PtNavigator, follower: PtFollower) -> bool:
	var ledge := obstacles.shortfall() if _body.alive() else {}
	if ledge.get("what") != "ledge" or ledge.takes > ledge.best * HIGHEST:
		return false
	var key := [ledge.obstacle, _actor.senses.world.stage(), roundi(ledge.takes / _ground.cell)]
	if key in _gait.ledges_missed:
		return false
	var leap := _leap(ledge.from, ledge.heading, ledge.beyond)
	var route := navigator.explore(_body.at(), _goal_at(leap.run_up, 0.5), navigator.most_tests >> 3)
	if not route.complete or route.one_way:
		return false
	_gait.ledges_missed.append(key)
	route.legs.append(leap)
	var status := await follower.follow(route)
	if status == PtFollower.PtStatus.ARRIVED or _body.at().y > leap.to.y - _body.radius:
		_gait.ledges_missed.pop_back()
		return true
	return false


## A jump that meets the ledge at its highest point, with the key held all the way.
func _leap(foot: Vector3, heading: Vector3, top: Vector3) -> PtLeap:
	var flight: float = _gait.pace * _gait.arcs[-1].apex * 0.8 + _body.girth
	var wanted := foot + PtPlaces.flat(top - foot) - heading * flight
	var takeoff := _back_to(foot, wanted) if (wanted - foot).dot(heading) < 0.0 else foot
	var leap := PtLeap.new(takeoff, top + heading * _body.girth * 1.5)
	leap.arc = _gait.arcs[-1]
	leap.run_up = _back_to(takeoff, takeoff - heading * (_gait.pace * (RUN_UP + _gait.coast * 3.0)))
	leap.runs = true
	return leap


## As far toward a place as the floor goes.
func _back_to(from: Vector3, to: Vector3) -> Vector3:
	for share: float in [1.0, 0.6, 0.3]:
		if _ground.walk(from, from.lerp(to, share)) == PtGround.PtEnd.ARRIVED:
			return _ground.stop
	return from
