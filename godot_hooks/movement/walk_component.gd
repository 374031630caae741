extends RefCounted
## The base class of the walker and its components, which share the player's body and what is known.

const PtActor := preload("actor.gd")
const PtArc := preload("arc.gd")
const PtBody := preload("body.gd")
const PtMotionModel := preload("motion_model.gd")
const PtGameTime := preload("../core/game_time.gd")
const PtGoal := preload("goal.gd")
const PtGround := preload("ground.gd")
const PtLocate := preload("../core/locate.gd")
const PtResults := preload("results.gd")
const PtRoute := preload("route.gd")
const PtSteering := preload("steering.gd")
const PtAreaMemory := preload("area_memory.gd")
const PtZone := preload("zone.gd")

const PtSpace := PtMotionModel.PtSpace  # gdlint: ignore=constant-name
const PtStyle := PtMotionModel.PtStyle  # gdlint: ignore=constant-name
const PtJump := PtRoute.PtJump  # gdlint: ignore=constant-name
const PtSegment := PtRoute.PtSegment  # gdlint: ignore=constant-name
const PtLink := PtRoute.PtLink  # gdlint: ignore=constant-name

var _actor: PtActor
var _motion: PtMotionModel
var _body: PtBody
var _ground: PtGround
var _steering: PtSteering
var _memory: PtAreaMemory
var _components: Dictionary[String, RefCounted] = {}


## Shares the state of [param parent], which is the walker or another component.
func _init(parent: RefCounted) -> void:
	join(parent)


## Takes over another component's state. A component that outlasts a walk joins the next walk.
func join(other: RefCounted) -> void:
	_actor = other._actor
	_motion = other._motion
	_body = other._body
	_ground = other._ground
	_steering = other._steering
	_memory = other._memory


## Returns this component's own instance of another, which is compiled and made on first use.
func _component(file: String) -> RefCounted:
	if not _components.has(file):
		_components[file] = _actor.compile(file).new(self)
	return _components[file]


## Returns the goal of standing at a place, to within [param radii] body radii.
func _goal_at(feet: Vector3, radii: float) -> PtGoal:
	return PtGoal.new(_body, _body.as_target(feet), _body.radius * radii)


## Returns the evidence that this place is the nearest that the player got to a goal.
func _closest_approach(feet: Vector3, goal: PtGoal) -> Dictionary:
	return {"closest": _body.as_array(feet), "gap": snappedf(feet.distance_to(goal.origin), 0.01)}


## Returns the yaw of the body or of the camera, or 0 once the player has gone.
func _yaw(of_space: PtSpace) -> float:
	return PtMotionModel.yaw_of(_body.node, of_space) if _body.alive() else 0.0
