extends "walk_component.gd"
## Tries to climb what a failed search took to be too high.
##
## Only trying shows whether the game's script climbs steps, jumps higher at speed, or pulls the
## player up onto a ledge.

const PtFollower := preload("follower.gd")
const PtObstacles := preload("obstacles.gd")
const PtSearcher := preload("searcher.gd")

## The step heights that are tried, as shares of the body's height.
const RISES: Array[float] = [0.3, 0.21, 0.15]
const MOST_TESTS := 15000
## The highest ledge that is tried, as a multiple of the measured jump.
const HIGHEST := 1.3
## Frames of running before the jump, beyond those that gathering speed takes.
const RUN_UP := 12.0

var _has_tried_stairs := false


## Tries a route with stairs to a goal overhead. Returns false if there is none or a step is too
## high.
func walk_up(
	goal: PtGoal, obstacles: PtObstacles, searcher: PtSearcher, follower: PtFollower
) -> bool:
	var closest := searcher.search.places[searcher.search.closest]
	if _has_tried_stairs or goal.origin.y < closest.y + _body.height * 0.5:
		return false
	_has_tried_stairs = true
	var route: PtRoute = null
	var rise := 0.0
	for share: float in RISES:
		_ground.step_height = _body.height * share
		if _ground.step_height <= _motion.step_height:
			break
		var lower := searcher.explore(_body.at(), goal, MOST_TESTS)
		if not lower.complete:
			break
		route = lower
		rise = _ground.step_height
	_ground.step_height = _motion.step_height
	var step := {} if route == null else _first_step(route, obstacles)
	if step.is_empty():
		return false
	var status := await follower.follow(route)
	if not _body.alive() or _body.at().y > step.beyond.y - step.takes * 0.2:
		_motion.step_height = rise
		_ground.step_height = rise
		return true
	obstacles.failed_step = step if status == PtFollower.PtStatus.STUCK else {}
	return obstacles.failed_step.is_empty()


## Describes the first rise in a route's floor that the body cannot roll over, or returns {}.
func _first_step(route: PtRoute, obstacles: PtObstacles) -> Dictionary:
	var best := obstacles.highest_step()
	var spacing := _body.radius * 0.1
	var here := route.start
	for segment: PtSegment in route.segments:
		if segment is PtLink:
			here = segment.to
		while PtLocate.flat(segment.to - here).length() > spacing:
			here += PtLocate.flat(segment.to - here).limit_length(spacing)
			if not _ground.has_floor(here, _body.height * 0.5, _body.height):
				continue
			var takes := _body.point.y - here.y
			if takes > maxf(best, spacing * 2.0):
				return obstacles.describe_floor("ledge", takes, best)
			here.y = _body.point.y
	return {}


## Jumps at a ledge that is just above the measured jump. Returns whether the player got up.
func jump_up(obstacles: PtObstacles, searcher: PtSearcher, follower: PtFollower) -> bool:
	var ledge := obstacles.shortfall() if _body.alive() else {}
	if ledge.get("what") != "ledge" or ledge.takes > ledge.best * HIGHEST:
		return false
	var key := [ledge.obstacle, _actor.senses.world.stage(), roundi(ledge.takes / _ground.cell)]
	if key in _motion.ledges_missed:
		return false
	var jump := _jump_onto(ledge.from, ledge.heading, ledge.beyond)
	var route := searcher.explore(_body.at(), _goal_at(jump.run_up, 0.5), searcher.most_tests >> 3)
	if not route.complete or route.one_way:
		return false
	_motion.ledges_missed.append(key)
	route.segments.append(jump)
	var status := await follower.follow(route)
	if status == PtFollower.PtStatus.ARRIVED or _body.at().y > jump.to.y - _body.radius:
		_motion.ledges_missed.pop_back()
		return true
	return false


## Returns a jump that reaches the ledge at its highest point, with the key held throughout.
func _jump_onto(foot: Vector3, heading: Vector3, top: Vector3) -> PtJump:
	var flight: float = _motion.pace * _motion.arcs[-1].apex * 0.8 + _body.girth
	var wanted := foot + PtLocate.flat(top - foot) - heading * flight
	var takeoff := _back_to(foot, wanted) if (wanted - foot).dot(heading) < 0.0 else foot
	var jump := PtJump.new(takeoff, top + heading * _body.girth * 1.5)
	jump.arc = _motion.arcs[-1]
	var run_up := _motion.pace * (RUN_UP + _motion.coast * 3.0)
	jump.run_up = _back_to(takeoff, takeoff - heading * run_up)
	jump.runs = true
	return jump


## Returns the furthest point toward [param to] that can be walked to.
func _back_to(from: Vector3, to: Vector3) -> Vector3:
	for share: float in [1.0, 0.6, 0.3]:
		if _ground.walk(from, from.lerp(to, share)) == PtGround.PtEnd.ARRIVED:
			return _ground.stop
	return from
