extends "walk_part.gd"
## The moves off a grid that need no route: facing a thing, a nudge to see if the player moves, and
## sliding along a wall that physics does not show.

## Games stop the view short of straight up and down. This is the sine of about 70 degrees.
const STEEPEST := 0.94
const LONGEST_TURN := 180
const LONGEST_STEP := 90
const LONGEST_SLIDE := 300
const DIRECTIONS_3D := {
	"north": Vector3.FORWARD, "south": Vector3.BACK, "west": Vector3.LEFT, "east": Vector3.RIGHT
}
const DIRECTIONS_ACROSS := {"left": Vector3.LEFT, "right": Vector3.RIGHT}
const DIRECTIONS_UP_AND_DOWN := {"up": Vector3.FORWARD, "down": Vector3.BACK}


## The directions in which the player could go, by name.
static func ways(body: PtBody) -> Dictionary:
	if body.is_3d:
		return DIRECTIONS_3D
	return DIRECTIONS_ACROSS if body.is_side_on else DIRECTIONS_ACROSS.merged(DIRECTIONS_UP_AND_DOWN)


## The names of those in which there is room.
static func open_ways(ground: PtGround) -> Array:
	var here := ground.body.at()
	var all := ways(ground.body)
	var is_open := func(way: String) -> bool:
		return ground.walk(here, here + all[way] * ground.cell) == PtGround.PtEnd.ARRIVED
	return all.keys().filter(is_open)


## Whether any direction moves the player. It ends close to where it began.
func nudge() -> bool:
	if not _body.alive():
		return false
	var all := ways(_body)
	var free := open_ways(_ground)
	var is_by_keys := _gait.style == PtStyle.KEYS
	_steering.halt()
	for way: String in free if not free.is_empty() else all.keys():
		var frames := await _push(all[way], 8 if is_by_keys else 24)
		if frames > 0 and is_by_keys and _gait.strafes:
			await _push(-all[way], frames)
		if frames > 0:
			return true
	return false


## Turns the view toward a goal where there is one to turn, or else pushes at it briefly.
func face(goal: PtGoal) -> void:
	var heading := PtPlaces.flat(goal.middle() - _body.at())
	if _gait.first_person or not _gait.strafes:
		await _look_at(goal)
	elif _gait.style == PtStyle.KEYS and heading.length() > _body.radius * 0.1:
		var most := 6 if _body.is_3d else 2
		for _frame: int in clampi(int(heading.length() * 0.5 / _gait.pace), 1, most):
			_steering.push(heading)
			await _actor.frame


## Learns the unseen wall that stopped the player on its way to [param wanted], sliding toward
## [param goal]. Returns whether the player moved at all.
func _measure_wall(wanted: Vector3, goal: Vector3) -> bool:
	var start := _body.at()
	var off := wanted - start
	var inward := off.sign() * (Vector3.RIGHT if absf(off.x) > absf(off.z) else Vector3.BACK)
	var along := inward.cross(Vector3.UP)
	along *= -1.0 if along.dot(goal - start) < 0.0 else 1.0
	var slides: bool = _gait.diagonals and _gait.strafes and _gait.style == PtStyle.KEYS
	var end := start
	for way: Vector3 in [along, -along] if slides and not _body.is_side_on else []:
		var idle := 0
		for _frame: int in LONGEST_SLIDE:
			_steering.push(inward + way)
			await _actor.frame
			idle = idle + 1 if (_body.at() - end).dot(way) < _gait.pace * 0.1 else 0
			if idle > 3 + _gait.coast or (_body.at() - start).dot(inward) > _gait.pace * 1.1:
				break
			end = _body.at()
		if _body.at().distance_to(start) > _body.radius:
			break
	_steering.halt()
	var depth := maxf((end - start).dot(inward), 0.0) + _body.radius * 0.1
	var run := along * along.dot(end - start)
	var spare := (along if run.dot(along) >= 0.0 else -along) * _body.radius
	var is_open := (_body.at() - start).dot(inward) > _gait.pace * 1.1
	if not is_open or run.length() > _body.radius * 0.5:
		var line := start + inward * depth
		_ground.fences.add(line - spare, line + run + (Vector3.ZERO if is_open else spare))
	return _body.at().distance_to(start) > _body.radius * 0.5


## Pushes one way until the player gains speed that way. Returns the frames it took, or 0.
func _push(heading: Vector3, most: int) -> int:
	var yaw := _yaw(PtFrame.BODY)
	var start := _body.at()
	await _actor.frame
	var least := maxf((_body.at() - start).dot(heading), 0.0) + _gait.pace * 0.05
	for frame: int in most:
		var before := _body.at()
		_steering.push(heading)
		await _actor.frame
		var has_turned := not _gait.strafes and _body.alive() and _yaw(PtFrame.BODY) != yaw
		if has_turned or (_body.at() - before).dot(heading) > least:
			_steering.halt()
			return frame + 1
	_steering.halt()
	return 0


func _look_at(goal: PtGoal) -> void:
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
	if not _body.ray(eye, middle) or _body.collider in goal.solids:
		return true
	return _body.point.distance_to(middle) < goal.extent() * 0.5
