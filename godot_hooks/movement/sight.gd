extends RefCounted
## In first person: finds a place from which a thing can be seen, and looks at it.

const PtActor := preload("actor.gd")
const PtBody := preload("body.gd")
const PtGait := preload("gait.gd")
const PtGoal := preload("goal.gd")
const PtGround := preload("ground.gd")
const PtPlaces := preload("../core/places.gd")
const PtSteering := preload("steering.gd")

## Games stop the view short of straight up and down. This is the sine of about 70 degrees.
const STEEPEST := 0.94
const LONGEST_TURN := 180
const LONGEST_STEP := 90

var _actor: PtActor
var _gait: PtGait
var _ground: PtGround
var _body: PtBody
var _steering: PtSteering


func _init(actor: PtActor, gait: PtGait, ground: PtGround, steering: PtSteering) -> void:
	_actor = actor
	_gait = gait
	_ground = ground
	_body = ground.body
	_steering = steering


func look_at(goal: PtGoal) -> void:
	var place := _standpoint(goal) if _gait.first_person and _gait.strafes else _body.at()
	for _frame: int in LONGEST_STEP:
		if PtPlaces.flat(place - _body.at()).length() < maxf(_gait.pace, _body.radius * 0.2):
			break
		_steering.toward(place)
		await _actor.frame
	_steering.halt()
	for _frame: int in LONGEST_TURN:
		if _steering.turn(goal.middle() - _eye(), true) < 0.01:
			return
		await _actor.frame


func _eye() -> Vector3:
	var camera := _body.node.get_viewport().get_camera_3d() if _body.alive() else null
	return camera.global_position if camera != null and _gait.first_person else _body.at()


## Here, if that will do; or else a place nearby, as near to the goal as gives a clear view.
func _standpoint(goal: PtGoal) -> Vector3:
	var here := _body.at()
	var to_eye := _eye() - here
	if _sees(here + to_eye, goal):
		return here
	var under := Vector3(goal.middle().x, here.y, goal.middle().z)
	var away := under.direction_to(here) if under != here else Vector3.BACK
	for radii: int in range(2, 9):
		for eighths: int in [0, 1, -1, 2, -2, 3, -3, 4]:
			var outward := away.rotated(Vector3.UP, eighths * TAU / 8.0) * _body.radius
			var place := under + outward * radii
			# With a little to spare, since keys stop the player only roughly.
			var clear := _sees(place + to_eye, goal) and _sees(place - outward * 0.4 + to_eye, goal)
			if clear and _ground.joins(here, place):
				return place
	return here


func _sees(eye: Vector3, goal: PtGoal) -> bool:
	var middle := goal.middle()
	if absf(eye.direction_to(middle).y) > STEEPEST:
		return false
	if not _body.ray(eye, middle) or goal.owns(_body.collider):
		return true
	return _body.point.distance_to(middle) < goal.extent() * 0.5
