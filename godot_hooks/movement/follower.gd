extends "walk_part.gd"
## Follows a route, a frame at a time, and says how that ended.
##
## On each leg it steers along the line, aiming from where the player would come to rest. It never
## plans: when the player is stuck, astray or moved, it stops and lets the journey plan again.
## A jump, once begun, is always seen through to its landing.

enum PtStatus {
	GOING,
	## At the goal, or the caller's condition came true.
	ARRIVED,
	## At the route's end.
	ENDED,
	STUCK,
	## Pushed, carried or fallen off the route.
	ASTRAY,
	## The target has moved or gone, or the player has, or a hazard has come into the way.
	OUTDATED,
	## The floor is giving way.
	SINKING,
}

## Frames without headway before the player wriggles, and before it counts as stuck.
const SNAGGED := 5
const STUCK := 22
const LONGEST_FALL := 300
## On a clear straight, so many frames pass between two looks. Looking is most of the bot's cost.
const LONGEST_STRIDE := 10
## How many frames' walk ahead a moving hazard is looked for, and how long a journey lets them pass.
const LOOK_AHEAD := 36.0
const LONGEST_YIELD := 900
## A hazard that hunts the player cannot be kept clear of for ever.
const MOST_DODGES := 24

var goal: PtGoal
var until := Callable()
var runs := false
## Whether it lets go early, to coast to the goal.
var coasts := true
## Whether the caller's condition has come true.
var satisfied := false
## Which way the player was heading when it last stopped, and for what point.
var heading := Vector3.ZERO
var waypoint := Vector3.ZERO

var _noted_on := 0
var _brink_on := -LONGEST_FALL
var _stride := 1
var _gap := 0.0
var _seen := Vector3.ZERO
var _seen_on := -1
var _floor: Variant
var _floor_level := 0.0
var _dodges := 0
var _dodged_on := -LONGEST_FALL
var _yielded := 0


func follow(route: PtRoute) -> PtStatus:
	var from := route.start
	var index := 0
	var status := PtStatus.GOING
	while status == PtStatus.GOING and index < route.legs.size():
		var leg := route.legs[index]
		if leg is PtLeap:
			await _line_up(leg)
			status = await _jump(leg)
		elif leg is PtLink:
			status = await _cross(leg)
		else:
			var jump := route.next_jump(index)
			var is_last := index + 1 == route.legs.size()
			_watch_floor(jump >= 0)
			var exactly := not is_last and route.legs[index + 1].kind != PtRoute.PtKind.WALK
			status = await _walk(from, leg, exactly)
			if status == PtStatus.SINKING:
				index = jump
				_hurry(route.legs[jump])
				status = await _jump(route.legs[jump])
		_watch_floor(false)
		from = _body.at() if route.legs[index] is PtLink else leg.to
		index += 1
	return PtStatus.ENDED if status == PtStatus.GOING else status


## Pushes straight at a place for some frames, whatever is in the way.
func press_on(to: Vector3, frames: int) -> PtStatus:
	var from := _body.at()
	_steering.run(false)
	for _frame: int in frames:
		_steering.along(from, to, _body.radius * 0.3)
		await _actor.frame
		var status := _check(_body.at(), to)
		if status != PtStatus.GOING:
			return status
	return PtStatus.ENDED


## Lets go of the keys and lets frames pass.
func wait(frames: int) -> PtStatus:
	_steering.halt()
	for _frame: int in frames:
		await _actor.frame
		var status := _check(_body.at(), _body.at())
		if status != PtStatus.GOING:
			return status
	return PtStatus.ENDED


## Waits for a fall to end. Returns whether it did.
func land() -> bool:
	for _frame: int in LONGEST_FALL:
		if _body.grounded():
			_trail.note(_body)
			return true
		_steering.halt()
		await _actor.frame
		_is_satisfied()
	return false


func _is_satisfied() -> bool:
	satisfied = satisfied or (until.is_valid() and until.call())
	return satisfied


func _watch_floor(wanted: bool) -> void:
	_floor = _body.underfoot() if wanted else null
	_floor_level = _body.locate(_floor).y


func _is_sinking() -> bool:
	return _floor != null and _body.locate(_floor).y < _floor_level - _body.radius * 0.2


## Whether the game has just put the player somewhere else.
func _was_moved(here: Vector3) -> bool:
	var before := _seen
	var now := PtGameTime.turn()
	var followed := _seen_on == now - _stride
	var explained := _body.radius * 4.0 + _gait.pace * (3.0 + _stride * 3.0)
	var unseen := _gait.pace * _stride
	_seen = here
	_seen_on = now
	_stride = 1
	if not followed or before.distance_to(here) < explained:
		return false
	_trail.note_removal(_body, before, heading, unseen)
	return true


func _check(here: Vector3, to: Vector3) -> PtStatus:
	var was_moved := _was_moved(here)
	if _is_sinking():
		return PtStatus.SINKING
	if _is_satisfied():
		return PtStatus.ARRIVED
	if was_moved:
		return PtStatus.ASTRAY
	if _seen_on - _noted_on >= 4:
		_noted_on = _seen_on
		if not _body.alive() or not goal.exists():
			return PtStatus.OUTDATED
		_trail.note(_body)
		if goal.drift() > maxf(_body.radius, here.distance_to(goal.origin) * 0.25):
			return PtStatus.OUTDATED
	# Stopping short would leave the player coasting on, so the test looks ahead as far.
	var rest := here.move_toward(to, _steering.velocity.length() * _gait.coast * 0.5 * int(coasts))
	_gap = goal.gap(rest)
	return PtStatus.ARRIVED if _gap <= 0.0 and _body.grounded() else PtStatus.GOING


func _walk(from: Vector3, leg: PtLeg, exactly: bool) -> PtStatus:
	var tight := leg.kind == PtRoute.PtKind.SQUEEZE
	var tolerance := maxf(_gait.pace * 0.55, _body.radius * (0.05 if tight else 0.35))
	var course := PtPlaces.flat(leg.to - from).normalized()
	var patience := STUCK + int(_gait.coast * 3.0)
	if _gait.style == PtStyle.CLICK or not _gait.strafes:
		patience += 30 if _gait.strafes else int(PI / absf(_gait.turn_rate))
	var least := INF
	var idle := 0
	var status := PtStatus.GOING
	heading = course
	waypoint = leg.to
	while status == PtStatus.GOING:
		var here := _body.at()
		var left := PtPlaces.flat(leg.to - here)
		var distance := left.length()
		var ahead: Vector3 = left - _steering.velocity * _gait.coast
		var near := maxf(_gait.pace * 0.8, _body.radius * (0.1 if exactly else 0.3))
		var passed := ahead.dot(course) < _gait.pace * 0.5 and ahead.length() < tolerance * 2.0
		var is_snagged_near := idle > SNAGGED and distance < near * 2
		if ahead.length() < near or (passed and not exactly) or is_snagged_near:
			break
		if distance < least - _gait.pace * 0.1:
			least = distance
			idle = 0
		elif distance > least + _body.radius * 8.0 + _gait.pace * _gait.coast * 2.0:
			if _gait.style != PtStyle.CLICK:
				return PtStatus.ASTRAY
		idle += 1
		if idle > patience and not _is_led_round(idle):
			return PtStatus.STUCK
		if _is_threatened(here, leg.to):
			await _give_way(leg.to)
			return PtStatus.OUTDATED
		var careful := tight or _is_near_a_brink(here, course, distance)
		var leeway := tolerance if not careful else maxf(_gait.pace * 0.55, _body.radius * 0.05)
		_steering.run(runs and not careful and distance > _gait.pace * (4.0 + _gait.coast * 3.0))
		if idle > SNAGGED + _gait.coast and _can_wriggle():
			_steering.push(course.rotated(Vector3.UP, 1.0 if (idle + 3) & 4 else -1.0))
		else:
			_steering.along(from, leg.to, leeway)
			if idle == 1 and not careful and _floor == null and _gait.style == PtStyle.KEYS:
				var room := int(_gap / (_gait.pace * 3.0) - _gait.coast)
				_stride = _steering.stride(from, leg.to, tolerance, mini(room, LONGEST_STRIDE))
		for _frame: int in _stride:
			await _actor.frame
		status = _check(_body.at(), leg.to)
	var is_off_level := _body.falls and absf(_body.at().y - leg.to.y) > _body.radius * 2.5
	return await _come_down(leg) if status == PtStatus.GOING and is_off_level else status


## Whether a hazard on the move is in the next stretch of the way.
func _is_threatened(here: Vector3, to: Vector3) -> bool:
	if _ground.avoided.is_empty() or _dodges >= MOST_DODGES:
		return false
	var moving := _ground.follow_hazards()
	var end := here.move_toward(to, _gait.pace * LOOK_AHEAD)
	# From inside a zone every way trespasses, and the route is already the way out.
	var is_clear := not _ground.trespasses(here, here.move_toward(to, _ground.cell), 1.0, moving)
	return is_clear and _ground.trespasses(here, end, 1.0, moving)


## Asks for a new plan at first. If that leads into the hazard too, it waits for the hazard to pass.
func _give_way(to: Vector3) -> void:
	_dodges += 1
	if PtGameTime.turn() - _dodged_on <= 1:
		_steering.halt()
		while _yielded < LONGEST_YIELD and _is_threatened(_body.at(), to):
			_yielded += 1
			await _actor.frame
	await _actor.frame
	_dodged_on = PtGameTime.turn()


## Whether the floor ends close beside the way, within the next stride.
func _is_near_a_brink(here: Vector3, course: Vector3, distance: float) -> bool:
	if not _body.falls or not _body.is_3d:
		return false
	var stride: float = _steering.velocity.length() * (LONGEST_STRIDE + _gait.coast)
	var ahead := minf(distance, stride)
	var aside := course.cross(Vector3.UP) * _body.radius * 1.25
	var span := Vector3.UP * (_body.radius * 2.0 + ahead)
	for side: Vector3 in [aside, -aside]:
		var spot := here + course * ahead + side
		if not _body.ray(spot + span, spot - span):
			_brink_on = PtGameTime.turn()
	return PtGameTime.turn() - _brink_on < LONGEST_STRIDE * 3


## A game that finds its own way to a click may set off in the other direction.
func _is_led_round(idle: int) -> bool:
	var moving: bool = _steering.velocity.length() > _gait.pace * 0.3
	return _gait.style == PtStyle.CLICK and moving and idle < 1200


func _can_wriggle() -> bool:
	var free := _gait.style == PtStyle.KEYS and _gait.strafes and not _body.is_side_on
	return free and _body.solid and _steering.velocity.length() < _gait.pace * 0.9


func _come_down(leg: PtLeg) -> PtStatus:
	var onward := heading * _body.radius * 0.3
	for frame: int in LONGEST_FALL:
		var level := absf(_body.at().y - leg.to.y) < _body.radius * 2.5
		if _body.grounded() and (level or frame > 20 or leg.kind != PtRoute.PtKind.DROP):
			_trail.note(_body, true)
			return PtStatus.GOING if level else PtStatus.ASTRAY
		_steering.toward(leg.to + onward * (3.0 if _body.grounded() else 1.0))
		await _actor.frame
		_is_satisfied()
		if _was_moved(_body.at()):
			break
	return PtStatus.ASTRAY


func _cross(link: PtLink) -> PtStatus:
	_steering.run(false)
	await link.way.cross(link)
	_trail.note(_body)
	if _is_satisfied() or not goal.exists() or goal.gap(_body.at()) <= 0.0:
		return PtStatus.ARRIVED
	if _is_at(link.to, 2.0):
		return PtStatus.GOING
	_steering.halt()
	link.way.note_failure(link)
	return PtStatus.ASTRAY


func _line_up(leap: PtLeap) -> void:
	_steering.run(leap.runs)
	_watch_floor(true)
	var course := PtPlaces.flat(leap.to - leap.via).normalized()
	if leap.run_up.is_finite():
		for _frame: int in 120:
			if (leap.via - _body.at() - _steering.velocity).dot(course) <= 0.0 or _is_sinking():
				return
			_steering.along(leap.run_up, leap.to, _body.radius * 0.3)
			await _actor.frame
	for _frame: int in 40:
		var drifting: Vector3 = _steering.velocity
		if leap.delay == 0 and drifting.dot(course) > 0.0:
			drifting -= course * drifting.dot(course)
		if _body.grounded() and drifting.length() * _gait.coast < _body.radius * 0.2:
			break
		if _is_sinking():
			_hurry(leap)
			break
		_steering.toward(leap.via)
		await _actor.frame


## Has a leap made at once from wherever the player is, with all that it has.
func _hurry(leap: PtLeap) -> void:
	leap.via = _body.at()
	leap.arc = _gait.arcs[-1]
	leap.delay = 0


## A jump is seen through to its landing, whatever happens to the goal or the story meanwhile.
func _jump(leap: PtLeap) -> PtStatus:
	_trail.note(_body)
	heading = PtPlaces.flat(leap.to - leap.via).normalized()
	var touched := false
	var airborne := false
	# It counts as missed until it has landed, since a miss may end the scene.
	_trail.misses.append([leap.from, leap.to])
	var was_firm: bool = _actor.firm
	_actor.firm = true
	for frame: int in LONGEST_FALL:
		leap.arc.work_key(_actor, _gait.actions.jump, frame)
		var left := PtPlaces.flat(leap.to - _body.at()).length()
		if frame < leap.delay:
			_steering.toward(leap.via)
		elif left > _body.radius * 2.0 + _gait.pace * _gait.coast:
			_steering.along(leap.via, leap.to, _body.radius * 0.3)
		else:
			_steering.toward(leap.to)
		await _actor.frame
		_is_satisfied()
		if _was_moved(_body.at()):
			break
		if leap.grabs and not touched:
			goal.measure()
			touched = goal.touches(_body.at()) and goal.detects_player()
		# A press that the game missed must not become a walk over the edge.
		var late: bool = frame > leap.arc.rises_to(_body.radius * 0.05) + 2
		if _body.grounded() and (airborne or late) or not _body.is_running():
			break
		airborne = airborne or not _body.grounded()
	_actor.firm = was_firm
	_actor.hands.release(_gait.actions.jump)
	for _frame: int in 1 if Engine.physics_ticks_per_second >= PtGameTime.turns_per_second else 3:
		_steering.toward(leap.to if airborne else leap.via)
		await _actor.frame
	_trail.note(_body, true)
	goal.touched = goal.touched or touched
	var has_arrived := goal.touched or satisfied or not goal.exists()
	if not has_arrived and not _is_at(leap.to, 1.5):
		return PtStatus.ASTRAY
	_trail.misses.pop_back()
	return PtStatus.ARRIVED if has_arrived else PtStatus.GOING


## Whether a link ended where it should, to within so many body radii of height.
func _is_at(end: Vector3, radii: float) -> bool:
	var off := _body.at() - end
	return absf(off.y) < _body.radius * radii and off.length() < _body.radius * 5.0
