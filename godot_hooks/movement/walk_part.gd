extends RefCounted
## The base of the walker, and of the parts that plan and make one walk.

const PtActor := preload("actor.gd")
const PtArc := preload("arc.gd")
const PtBody := preload("body.gd")
const PtGait := preload("gait.gd")
const PtGameTime := preload("../core/game_time.gd")
const PtGoal := preload("goal.gd")
const PtGround := preload("ground.gd")
const PtPlaces := preload("../core/places.gd")
const PtResults := preload("results.gd")
const PtRoute := preload("route.gd")
const PtSteering := preload("steering.gd")
const PtTrail := preload("trail.gd")
const PtZone := preload("zone.gd")

const PtFrame := PtGait.PtFrame  # gdlint: ignore=constant-name
const PtStyle := PtGait.PtStyle  # gdlint: ignore=constant-name
const PtLeap := PtRoute.PtLeap  # gdlint: ignore=constant-name
const PtLeg := PtRoute.PtLeg  # gdlint: ignore=constant-name
const PtLink := PtRoute.PtLink  # gdlint: ignore=constant-name

var _actor: PtActor
var _gait: PtGait
var _body: PtBody
var _ground: PtGround
var _steering: PtSteering
var _trail: PtTrail


## [param maker] is the walker or another part.
func _init(maker: RefCounted) -> void:
	join(maker)


## Takes over what another part works with at this moment. One that outlasts a walk joins the next.
func join(other: RefCounted) -> void:
	_actor = other._actor
	_gait = other._gait
	_body = other._body
	_ground = other._ground
	_steering = other._steering
	_trail = other._trail


## The goal of standing at a place, to within so many body radii.
func _goal_at(feet: Vector3, radii: float) -> PtGoal:
	return PtGoal.new(_body, _body.as_target(feet), _body.radius * radii)


## The evidence that this place is as near as the player got to a goal.
func _closest_approach(feet: Vector3, goal: PtGoal) -> Dictionary:
	return {"closest": _body.as_array(feet), "gap": snappedf(feet.distance_to(goal.origin), 0.01)}


## The yaw of the body or of the camera, or 0 once the player has gone.
func _yaw(of_frame: PtFrame) -> float:
	return PtGait.yaw_of(_body.node, of_frame) if _body.alive() else 0.0
