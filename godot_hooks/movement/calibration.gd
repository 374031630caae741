extends "trials.gd"
## Finds out how the player moves by pressing keys briefly and watching.
##
## Each set of direction keys that Python offers is tried until one moves the player. A key counts
## only if its opposite undoes what it did, since a cutscene moves the player too. The trials show
## the axes, the pace and the coasting. Steps of one length show a grid, a dead axis a side view,
## and the camera's part in it shows what the directions are relative to.
##
## Every trial goes out and comes back, so the player ends near where it began.

const PtClickSteering := preload("click_steering.gd")
const PtObstacles := preload("obstacles.gd")
const PtPointer := preload("../stand_ins/calls/pointer.gd")

const OPPOSITE := {"right": "left", "left": "right", "down": "up", "up": "down"}
const ON_SCREEN := {
	"right": Vector3.RIGHT, "left": Vector3.LEFT, "down": Vector3.BACK, "up": Vector3.FORWARD
}
## Frames to hold a key before deciding that it does nothing: at first, and for a game that
## spends a moment turning the player round.
const PATIENCE: Array[int] = [3, 16]
## Where a step shows at once, its key can be held until it does.
const LONGEST_GRID_PRESS := 24
const ROUGHLY := 0.6
const LONGEST_FALL := 150
## In radians a frame.
const STILL_CAMERA := 0.002
const LOOK_PIXELS := 20.0

var _wanted: String
var _keys: Dictionary
var _fell := false
var _taps_twice := false


func _init(maker: RefCounted) -> void:
	super(maker)
	_body = PtBody.new(_actor.player, _body.view)
	_ground = PtGround.new(_body)
	_gait = PtGait.new()
	_gait.view = _body.view
	_wanted = _actor.settings.get("movement", "")


## The gait, or null if nothing moves the player just now.
func run() -> PtGait:
	await _come_to_rest()
	var is_falling := PtObstacles.placement(_body).has("falling")
	var gait: PtGait = null if is_falling else await _try_controls()
	if gait != null and _actor.settings.has("speed"):
		gait.rough = false
		gait.pace = float(_actor.settings.speed) / PtGameTime.turns_per_second
	return gait if _body.alive() else null


func _try_controls() -> PtGait:
	for patience: int in PATIENCE:
		_patience = patience
		_taps_twice = patience == PATIENCE[-1]
		for keys: Dictionary in [] if _wanted == "click" else _actor.guidance.directions:
			if _body.alive() and await _try_keys(keys):
				return await _checked(keys)
			_taps_twice = false
		if patience == PATIENCE[0] and _wanted in ["", "click"] and await _try_clicks():
			return _gait
	return null


## The controls may have come back only now, so a likelier set that shares these keys gets a turn.
func _checked(keys: Dictionary) -> PtGait:
	var sets := _actor.guidance.directions
	for earlier: Dictionary in sets.slice(0, sets.find(keys)):
		if earlier.right == keys.right and _body.alive():
			var again: RefCounted = get_script().new(self)
			if await again.call("_try_keys", earlier):
				return again._gait
	return _gait


func _come_to_rest() -> void:
	var start := _body.at()
	var still := 0
	for _frame: int in LONGEST_FALL:
		var before := _body.at()
		var yaw := _yaw(PtFrame.CAMERA)
		await _actor.frame
		var rests := _body.at().distance_to(before) < _tiny
		rests = rests or (_body.is_character() and _body.node.is_on_floor())
		still = still + 1 if rests and absf(_yaw(PtFrame.CAMERA) - yaw) < STILL_CAMERA else 0
		if still >= 2:
			break
	_fell = _body.at().z - start.z > _body.radius * 0.1


func _try_keys(keys: Dictionary) -> bool:
	_keys = keys
	_gait.actions = keys.duplicate()
	var across := await _try_axis("right")
	if _gait.style == PtStyle.GRID:
		return true
	var turns := _gait.turn_rate != 0.0
	var first_yaw := _gait.yaws[PtFrame.CAMERA]
	var along := Vector3.ZERO if _wanted == "side" else await _try_axis("down")
	if (across == Vector3.ZERO and along == Vector3.ZERO) or not _body.alive():
		return false
	if _gait.style == PtStyle.GRID:
		return true
	if not _body.is_3d and along == Vector3.ZERO and _looks_side_on():
		_gait.view = PtPlaces.PtView.SIDE
		_gait.right = Vector3.RIGHT * signf(across.x)
	elif _body.is_3d and along == Vector3.ZERO and _has_room(_expected("up")):
		# Nothing but left and right: the other pair is in a later set, or the game is a lane.
		if _has_other_keys_for_up():
			return false
		_set_axes(across, along)
	else:
		_set_axes(across, along)
		_square_with_the_camera(across, along, first_yaw)
		_gait.strafes = not turns
		await _try_diagonal()
	for move: String in ["jump", "run"]:
		_gait.actions.merge({move: _actor.guidance.key_for(move)})
	if _body.is_3d and _body.alive():
		await _find_frame()
	return true


func _has_other_keys_for_up() -> bool:
	var later := _actor.guidance.directions.slice(_actor.guidance.directions.find(_keys) + 1)
	var is_another := func(keys: Dictionary) -> bool:
		return keys.right == _keys.right and keys.up != _keys.up and keys.up != ""
	return later.any(is_another)


func _note_yaws() -> void:
	_gait.yaws = PackedFloat32Array(PtFrame.values().map(_yaw))


func _looks_side_on() -> bool:
	if _wanted != "":
		return _wanted == "side"
	return _fell or _body.sweep(_body.at(), Vector3.BACK * _body.radius * 0.5)


func _set_axes(across: Vector3, along: Vector3) -> void:
	_gait.right = across if across != Vector3.ZERO else Vector3.UP.cross(along)
	_gait.down = along if along != Vector3.ZERO else across.cross(Vector3.UP)
	if _body.is_3d and absf(_gait.right.dot(_gait.down)) > 0.1:
		_gait.right = Vector3.UP.cross(_gait.down)


## A camera that follows the player swings during the trials, and bends each of them. Where both
## axes went about the way that it pointed at the time, they are taken to go exactly so.
func _square_with_the_camera(across: Vector3, along: Vector3, first_yaw: float) -> void:
	var yaw := _gait.yaws[PtFrame.CAMERA]
	if not _body.is_3d or absf(angle_difference(first_yaw, _yaw(PtFrame.CAMERA))) < 0.02:
		return
	var fits_across := across.dot(Vector3.RIGHT.rotated(Vector3.UP, first_yaw)) > ROUGHLY
	if fits_across and along.dot(Vector3.BACK.rotated(Vector3.UP, yaw)) > ROUGHLY:
		_note_yaws()
		_set_axes(_expected("right"), _expected("down"))


## Where the key is expected to lead, going by the camera.
func _expected(role: String) -> Vector3:
	return ON_SCREEN[role].rotated(Vector3.UP, _yaw(PtFrame.CAMERA))


## How far the player can go this way, up to a few radii, with no wall, edge or trigger.
func _room(heading: Vector3) -> float:
	var from := _body.at()
	var free := _runway(heading, 6.0)
	var waist := Vector3.UP * _body.height * 0.5
	for radii: float in [2.0, 4.0]:
		var trigger := _body.thing_at(from + heading * _body.radius * radii + waist, true)
		if trigger != null and trigger != _body.thing_at(from + waist, true):
			free = minf(free, _body.radius * (radii - 1.0))
	return free


func _has_room(heading: Vector3) -> bool:
	return _room(heading) >= _body.radius * 2.0


func _may_gather_speed(trial: PtTrial, heading: Vector3) -> bool:
	return trial.furthest < _body.radius * 3.0 and _has_room(heading)


## Tries a key and its opposite, out and back. Returns the direction of [param role], or zero.
func _try_axis(role: String) -> Vector3:
	if not _body.alive():
		return Vector3.ZERO
	var order: Array[String] = [role, OPPOSITE[role]]
	if _room(_expected(order[1])) > _room(_expected(role)) + _tiny:
		order.reverse()
	for key: String in order:
		# The last trial may have swung the camera right round.
		_note_yaws()
		var out := await _press_role(key, 3, _may_gather_speed)
		if out.shift.length() < maxf(_tiny * 4.0, out.furthest * 0.3):
			if key == "up" and out.furthest > _body.radius * 0.5:
				_gait.actions["jump"] = _gait.actions.up
			elif role == "right" and absf(out.turned) > 0.01:
				_gait.turn_rate = out.turned / out.held * (1.0 if key == "left" else -1.0)
				_gait.actions.merge({"turn_left": _gait.actions.left, "turn_right": _gait.actions.right})
				break
			continue
		var back := await _press_role(OPPOSITE[key], 1)
		if not await _was_the_keys_doing(key, out, back):
			continue
		var heading := out.shift.normalized() * (1.0 if key == role else -1.0)
		if _is_grid(out, back):
			_adopt_grid(out if back.shift.length() < _tiny else back, heading, role)
		elif out.top_pace > _gait.pace * (0.8 if _gait.rough and not out.bumped else 1.0):
			_adopt(out)
		return heading
	return Vector3.ZERO


## A cutscene moves the player too, but it does not turn back, or go again, when a key asks.
func _was_the_keys_doing(role: String, out: PtTrial, back: PtTrial) -> bool:
	var way := out.shift.normalized()
	if back.shift.length() >= _tiny:
		return back.shift.normalized().dot(way) < 0.5
	# Seen from the side, Down may duck or drop through a floor, and Up does not undo that.
	if role == "down" and not _body.is_3d:
		return false
	var again := await _press_role(role, 1)
	return again.shift.normalized().dot(way) > 0.9


## Where a first tap only turns the player, a second one moves it.
func _press_role(role: String, extra: int, may_go_on := Callable()) -> PtTrial:
	var trial := await _press(_gait.actions[role], extra, may_go_on)
	if _taps_twice and trial.furthest < _tiny and trial.turned == 0.0:
		trial = await _press(_gait.actions[role], extra, may_go_on)
		_gait.turns_first = _gait.turns_first or trial.furthest >= _tiny
	return trial


## Two presses of unlike length that move the player equally far are steps on a grid.
func _is_grid(out: PtTrial, back: PtTrial) -> bool:
	if _wanted != "":
		return _wanted == "grid"
	var short := back if back.shift.length() > _tiny else out
	if out.bumped or back.bumped or (short.moving > 1 and short.coasted < _tiny):
		return false
	var ratio := out.shift.length() / maxf(back.shift.length(), _tiny)
	var at_once := out.pace == 0.0 or out.pace > out.shift.length() * 0.99
	if at_once or absf(ratio - 1.0) < 0.002:
		return out.shift.length() > _body.radius * 0.9
	var whole := absf(ratio - roundf(ratio)) < 0.002 and back.shift.length() > _body.radius * 1.9
	return whole and back.coasted > back.shift.length() * 0.4 and back.pace >= out.pace * 0.99


func _adopt_grid(step: PtTrial, heading: Vector3, role: String) -> void:
	_gait.style = PtStyle.GRID
	_gait.cell = float(_actor.settings.get("cell", step.shift.length()))
	_gait.press_frames = _patience if step.pace == 0.0 else LONGEST_GRID_PRESS
	_gait.step_frames = maxi(step.frames, 1)
	_gait.pace = _gait.cell / _gait.step_frames
	_gait.diagonals = false
	var other := heading.cross(Vector3.UP) if role == "right" else Vector3.UP.cross(heading)
	if not _body.is_3d and absf(heading.x * heading.z) > 0.1:
		# An isometric grid's other axis is the mirror image, not the perpendicular.
		other = Vector3(-heading.x, 0.0, heading.z)
		other *= signf(other.z if role == "right" else other.x)
	_gait.right = heading if role == "right" else other
	_gait.down = other if role == "right" else heading


func _try_diagonal() -> void:
	_gait.diagonals = _wanted != "four_way"
	if _wanted != "" or _body.is_3d:
		return
	var best := Vector2.ONE
	var most := -1.0
	for signs: Vector2 in [Vector2(1, 1), Vector2(-1, -1), Vector2(1, -1), Vector2(-1, 1)]:
		var room := _room((_gait.right * signs.x + _gait.down * signs.y).normalized())
		if room > most + _tiny:
			most = room
			best = signs
	var pair: Array[String] = [
		_gait.actions.right if best.x > 0.0 else _gait.actions.left,
		_gait.actions.down if best.y > 0.0 else _gait.actions.up,
	]
	pair.map(_actor.hands.hold)
	await _actor.frames(_patience - 2)
	var step := (await _step()).normalized()
	pair.map(_actor.hands.release)
	await _actor.frame
	var straight := maxf(absf(step.dot(_gait.right)), absf(step.dot(_gait.down))) > 0.98
	var hemmed := most < _gait.pace * (_patience + 1)
	_gait.diagonals = (not straight and step != Vector3.ZERO) or (hemmed and _gait.coast > 1.5)


func _find_frame() -> void:
	var camera := _body.node.get_viewport().get_camera_3d()
	var with_camera := camera != null and _gait.right.dot(_expected("right")) > 0.97
	with_camera = _wanted == "camera" or (with_camera and _wanted != "world")
	_gait.frame = PtFrame.CAMERA if with_camera else PtFrame.WORLD
	if not _gait.strafes:
		_gait.frame = PtFrame.BODY
	if camera == null:
		return
	var eye := camera.global_position - _body.at()
	var in_head := PtPlaces.flat(eye).length() < _body.girth * 1.5 and eye.y < _body.height * 1.5
	_gait.first_person = _wanted == "first_person" or (_wanted == "" and in_head)
	if _gait.first_person:
		_gait.frame = PtFrame.CAMERA
		await _try_looking(camera)
	# Many games take the mouse only once their window has been clicked on.
	var is_blind := _gait.first_person and _gait.look.x == 0.0 and _gait.turn_rate == 0.0
	if is_blind and is_instance_valid(camera) and not PtPointer.is_captured():
		await _actor.click(camera.get_viewport().get_visible_rect().get_center())
		_gait.captures_on_click = PtPointer.is_captured()
		if _gait.captures_on_click and is_instance_valid(camera):
			await _try_looking(camera)


func _try_looking(camera: Camera3D) -> void:
	var before := camera.global_rotation
	_actor.hands.look(Vector2.ONE * LOOK_PIXELS)
	await _actor.frames(6)
	if not is_instance_valid(camera):
		return
	var after := camera.global_rotation
	var turned := Vector2(angle_difference(before.y, after.y), after.x - before.x)
	_actor.hands.look(Vector2.ONE * -LOOK_PIXELS)
	await _actor.frame
	if absf(turned.x) > 0.0005:
		_gait.look = turned / LOOK_PIXELS
	elif _gait.turn_rate == 0.0:
		for role: String in ["turn_left", "turn_right"]:
			_gait.actions[role] = _actor.guidance.key_for(role)
		var trial := await _press(_gait.actions.turn_left, 0)
		_gait.turn_rate = trial.turned / maxi(trial.held, 1)


func _try_clicks() -> bool:
	for button: String in _actor.guidance.moves.get("click", []):
		if not _body.alive():
			continue
		var heading := Vector3.RIGHT
		for role: String in ON_SCREEN:
			if _room(_expected(role)) > _room(heading) + _tiny:
				heading = _expected(role)
		for way: Vector3 in [heading, -heading]:
			var start := _body.at()
			var spot: Variant = PtClickSteering.spot(_body, start + way * _body.radius * 5.0)
			if spot == null:
				continue
			await _actor.click(spot, button)
			var trial := PtTrial.new()
			trial.start = start
			for _frame: int in 8:
				trial.pace = maxf(trial.pace, (await _step(trial)).length())
			await _watch(trial)
			if (_body.at() - start).dot(way) > _body.radius * 0.5:
				_gait.style = PtStyle.CLICK
				_gait.actions = {"click": button}
				_gait.pace = maxf(trial.pace, _body.radius * 0.05)
				return true
	return false
