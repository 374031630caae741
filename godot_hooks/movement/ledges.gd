extends RefCounted
## A ledge just above the jump that was measured on the spot. A game may jump higher at speed, or
## pull the player up the last of it, and only trying tells.

const PtActor := preload("actor.gd")
const PtBody := preload("body.gd")
const PtFollower := preload("follower.gd")
const PtGait := preload("gait.gd")
const PtGoal := preload("goal.gd")
const PtGround := preload("ground.gd")
const PtJumps := preload("jumps.gd")
const PtNavigator := preload("navigator.gd")
const PtObstacles := preload("obstacles.gd")
const PtPlaces := preload("../core/places.gd")
const PtRoute := preload("route.gd")

## The highest ledge that is tried, as a multiple of the measured jump.
const HIGHEST := 1.3
## Frames of running before the jump, beyond those that gathering speed takes.
const RUN_UP := 12.0

var _actor: PtActor
var _gait: PtGait
var _ground: PtGround
var _body: PtBody


func _init(actor: PtActor, gait: PtGait, ground: PtGround) -> void:
	_actor = actor
	_gait = gait
	_ground = ground
	_body = ground.body


## After a search has failed, jumps at the ledge that stopped it. Returns whether that got up.
func attempt(obstacles: PtObstacles, navigator: PtNavigator, follower: PtFollower) -> bool:
	var ledge := {} if _gait.arcs.is_empty() or not _body.alive() else obstacles.shortfall()
	if ledge.get("what") != "ledge" or ledge.takes > ledge.best * HIGHEST:
		return false
	var key := [ledge.obstacle, _actor.senses.world.stage(), roundi(ledge.takes / _ground.cell)]
	if key in _gait.ledges_missed:
		return false
	var leap := _leap(ledge.from, ledge.heading, ledge.beyond)
	var start := PtGoal.new(_body, _body.as_target(leap.run_up), _body.radius * 0.5)
	var route := navigator.explore(_body.at(), start, navigator.most_tests >> 3)
	if not route.complete or route.one_way:
		return false
	_gait.ledges_missed.append(key)
	route.legs.append(PtRoute.PtLeg.new(leap.landing, PtRoute.PtKind.JUMP, leap))
	var status := await follower.follow(route)
	if status == PtFollower.PtStatus.ARRIVED or _body.at().y > leap.landing.y - _body.radius:
		_gait.ledges_missed.pop_back()
		return true
	return false


## It takes off so as to meet the ledge at the top of the jump, with the key held all the way.
func _leap(foot: Vector3, heading: Vector3, top: Vector3) -> PtJumps.PtLeap:
	var leap := PtJumps.PtLeap.new()
	leap.arc = _gait.arcs[-1]
	leap.landing = top + heading * _body.girth * 1.5
	var flight: float = _gait.pace * leap.arc.apex * 0.8 + _body.girth
	var wanted := foot + PtPlaces.flat(top - foot) - heading * flight
	leap.takeoff = _back_to(foot, wanted) if (wanted - foot).dot(heading) < 0.0 else foot
	var run := _gait.pace * (RUN_UP + _gait.coast * 3.0)
	leap.run_up = _back_to(leap.takeoff, leap.takeoff - heading * run)
	leap.planned_from = leap.takeoff
	leap.runs = true
	return leap


## As far toward a place as the floor goes.
func _back_to(from: Vector3, to: Vector3) -> Vector3:
	for share: float in [1.0, 0.6, 0.3]:
		if _ground.walk(from, from.lerp(to, share)) == PtGround.PtEnd.ARRIVED:
			return _ground.stop
	return from
