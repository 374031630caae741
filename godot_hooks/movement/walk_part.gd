extends RefCounted
## The base of the parts that plan and make one walk. They all work with the same context.

const PtActor := preload("actor.gd")
const PtArc := preload("arc.gd")
const PtBody := preload("body.gd")
const PtGait := preload("gait.gd")
const PtGoal := preload("goal.gd")
const PtGround := preload("ground.gd")
const PtPlaces := preload("../core/places.gd")
const PtRoute := preload("route.gd")
const PtSteering := preload("steering.gd")
const PtTrail := preload("trail.gd")

const PtLeap := PtRoute.PtLeap  # gdlint: ignore=constant-name
const PtLeg := PtRoute.PtLeg  # gdlint: ignore=constant-name
const PtLink := PtRoute.PtLink  # gdlint: ignore=constant-name


class PtContext:
	var actor: PtActor
	var gait: PtGait
	var ground: PtGround
	## These two are null while the gait is being found.
	var steering: PtSteering
	var trail: PtTrail


var _context: PtContext
var _actor: PtActor
var _gait: PtGait
var _ground: PtGround
var _body: PtBody
var _steering: PtSteering
var _trail: PtTrail


func _init(context: PtContext) -> void:
	_context = context
	_actor = context.actor
	_gait = context.gait
	_ground = context.ground
	_body = _ground.body
	_steering = context.steering
	_trail = context.trail


## The goal of standing at a place, to within so many body radii.
func _goal_at(feet: Vector3, radii: float) -> PtGoal:
	return PtGoal.new(_body, _body.as_target(feet), _body.radius * radii)


## The evidence that this place is as near as the player got to a goal.
func _closest_approach(feet: Vector3, goal: PtGoal) -> Dictionary:
	return {"closest": _body.as_array(feet), "gap": snappedf(feet.distance_to(goal.origin), 0.01)}


## The yaw of the body or of the camera, or 0 once the player has gone.
func _yaw(of_frame: PtGait.PtFrame) -> float:
	return PtGait.yaw_of(_body.node, of_frame) if _body.alive() else 0.0
