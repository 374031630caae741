extends RefCounted
## Takes the player to places, by input alone, in whatever way the game lets it move.
##
## A target is a node, a Vector2 or a Vector3. A result is {result, detail, evidence}.
## Any coroutine here may be abandoned at any await.

const Body := preload("body.gd")
const Calibration := preload("calibration.gd")
const Frontier := preload("frontier.gd")
const Gait := preload("gait.gd")
const Goal := preload("goal.gd")
const Ground := preload("ground.gd")
const Journey := preload("journey.gd")
const Obstacles := preload("obstacles.gd")
const Places := preload("places.gd")
const Pointer := preload("pointer.gd")
const Results := preload("results.gd")
const Steering := preload("steering.gd")
const Stepper := preload("stepper.gd")
const Trail := preload("trail.gd")
const Zone := preload("zone.gd")
## Turning by this much for each attempt never comes back to the same side.
const GOLDEN_ANGLE := 2.39996

var _rig: RefCounted
## One for each kind of player that the game has had.
var _gaits: Dictionary[String, Gait] = {}
## One for each area.
var _trails: Dictionary[String, Trail] = {}
var _steppers: Dictionary[String, Stepper] = {}
var _player: Variant
var _gait: Gait
var _body: Body
var _steering: RefCounted


func _init(rig: RefCounted) -> void:
	_rig = rig


## Finds out how the player moves, unless that is known. Returns whether it is.
func calibrate() -> bool:
	if _attach() and _gait == null:
		var kind := _kind()
		var gait: Gait = await Calibration.new(_rig).run()
		if gait != null:
			_gaits[kind] = gait
			_player = null
			var facts := describe()
			var lines := facts.keys().map(func(label: String) -> String: return label + ": " + facts[label])
			_rig.noted.emit("inferred", "; ".join(lines))
	if not _attach() or _gait == null:
		return false
	_body.measure()
	return true


## Options: within, until, attempt, avoid, run.
func go(target: Variant, options := {}) -> Dictionary:
	var until: Callable = options.get("until", Callable())
	if until.is_valid() and until.call():
		return Results.done()
	if Places.position_of(target) == null:
		return Results.gone()
	if not await calibrate():
		return _cannot_move()
	if Places.position_of(target) == null:
		return Results.done() if until.is_valid() and until.call() else Results.gone()
	var within: float = options.get("within", _default_reach(target))
	var attempt: int = options.get("attempt", 0)
	var ground := _ground(options.get("avoid", []), target)
	var goal := Goal.new(_body, target, within)
	if _gait.style == Gait.Style.GRID:
		return await _stepper(ground).travel(goal, within, until, attempt)
	if attempt > 0:
		await _go_round(goal, ground, options)
	var result := await _journey(ground, options).travel(goal, nudge)
	halt()
	return result


## Turns toward the target, or pushes at it briefly, so that the game sees the player face it.
func face(target: Variant) -> void:
	if not await calibrate() or Places.position_of(target) == null:
		return
	var goal := Goal.new(_body, target)
	if _gait.style == Gait.Style.GRID:
		await _stepper(_ground()).face(goal.aim(_body.at()))
	elif _gait.style == Gait.Style.KEYS and (_gait.first_person or not _gait.strafes):
		await _look_at(goal)
	elif _gait.style == Gait.Style.KEYS:
		var heading := Places.flat(goal.middle() - _body.at())
		var frames := 2 if _body.view != Places.View.SPACE else 6
		if heading.length() > _body.radius * 0.1:
			for _frame: int in clampi(int(heading.length() * 0.5 / _gait.pace), 1, frames):
				_steering.push(heading)
				await _rig.frame
	halt()
	await _rig.frame


## One frame of heading straight for the target. It needs an earlier [method go] or [method nudge].
func steer(target: Variant) -> void:
	var place: Variant = Places.position_of(target)
	if place == null or not _attach() or _gait == null:
		return
	var to := Places.to_space(place, _body.view) + Places.flat(_body.offset)
	if _gait.style == Gait.Style.GRID:
		_stepper(Ground.new(_body)).steer(to)
	else:
		_steering.toward(to)


func halt() -> void:
	if _steering != null:
		_steering.halt()


## Whether any direction moves the player now. It ends close to where it began.
func nudge() -> bool:
	if not _attach():
		return false
	if _gait == null:
		return await calibrate()
	if _gait.style == Gait.Style.GRID:
		return await _stepper(_ground()).nudge()
	var body := _body
	var headings: Array = _headings().values()
	var ground := _ground()
	var free := headings.filter(_is_open.bind(ground))
	halt()
	for heading: Vector3 in free if not free.is_empty() else headings:
		var frames := await _shove(body, heading, 8 if _gait.style == Gait.Style.KEYS else 24)
		if frames > 0 and _gait.style == Gait.Style.KEYS and _gait.strafes:
			await _shove(body, -heading, frames)
		if frames > 0:
			return true
	return false


## Walks to the nearest ground in this area that the player has not been to. Options: as for go.
func roam(options := {}) -> Dictionary:
	if not await calibrate():
		return _cannot_move()
	var ground := _ground(options.get("avoid", []))
	if _gait.style == Gait.Style.GRID:
		return await _stepper(ground).roam()
	var trail := _trail()
	var journey := _journey(ground, options)
	if not await journey.pilot.land() or not _body.alive():
		return _cannot_move()
	var route: RefCounted = await journey.navigator.plan(Frontier.new(_body, trail))
	if not route.complete:
		return Results.roamed_out(1.0)
	trail.visit(route.end())
	var result := await journey.travel(Goal.new(_body, _as_target(route.end())), nudge, route)
	halt()
	if result.result in ["done", "unreachable"]:
		return Results.done("Walked toward new ground.", {"covered": trail.patches.size()})
	return result


## The directions in which there is room to move.
func passable() -> Array[String]:
	var free: Array[String] = []
	if not _attach():
		return free
	var ground := Ground.new(_body)
	if _gait != null and _gait.style == Gait.Style.GRID:
		return _stepper(_ground()).passable()
	var headings := _headings()
	for direction: String in headings:
		if _is_open(headings[direction], ground):
			free.append(direction)
	return free


## Game units a second.
func speed() -> float:
	if _attach() and _gait != null:
		return _gait.pace * 60.0
	return float(_rig.settings.get("speed", size() * 12.0))


## The body's radius, or a grid's cell.
func size() -> float:
	if not _attach():
		return Body.PLAIN_RADIUS_2D
	return _gait.cell if _gait != null and _gait.style == Gait.Style.GRID else _body.radius


## Everything that was found out about the way of moving, as label and text.
func describe() -> Dictionary:
	if not _attach() or _gait == null:
		return {}
	return _gait.describe().merged({"body radius": "%s units" % String.num(_body.radius, 2)})


## {inside: path} or {falling: true} for a badly placed player, or else {}.
func placement() -> Dictionary:
	return Obstacles.placement(_body) if _attach() else {}


## Follows the rig's player, which a change of scene replaces. Returns whether there is one.
func _attach() -> bool:
	if Places.position_of(_rig.player) == null:
		return false
	if not is_same(_player, _rig.player) or not _body.alive():
		_player = _rig.player
		_adopt(_gaits.get(_kind()))
	return true


func _kind() -> String:
	var script: Script = _player.get_script()
	return _player.get_class() + ("" if script == null else script.resource_path)


func _adopt(gait: Gait) -> void:
	_gait = gait
	var plain_view := Places.View.SPACE if _player is Node3D else Places.View.TOP_DOWN
	_body = Body.new(_player, plain_view if gait == null else gait.view)
	_steering = null
	if gait != null:
		_steering = (Pointer if gait.style == Gait.Style.CLICK else Steering).new(_rig, gait, _body)


func _cannot_move() -> Dictionary:
	if not _attach():
		return Results.gone("player")
	var misplaced := placement()
	if misplaced.is_empty():
		return Results.immobile()
	misplaced["closest"] = Places.to_array(_body.at() - _body.offset, _body.view)
	return Results.unreachable(misplaced)


func _default_reach(target: Variant) -> float:
	return float(_rig.settings.get("reach", 0.0)) if typeof(target) == TYPE_OBJECT else 0.0


func _as_target(feet: Vector3) -> Variant:
	return Places.to_game(feet - Places.flat(_body.offset), _body.view)


func _ground(avoid: Array = [], target: Variant = null) -> Ground:
	var ground := Ground.new(_body)
	ground.step_height = 0.0 if _gait == null else _gait.step_height
	if _rig.adapter.has("passable"):
		ground.permit = func(ends: Array) -> bool: return _rig.adapter.ask("passable", ends) != false
	for node: Variant in avoid:
		if Places.position_of(node) == null or is_same(node, target):
			continue
		var zone := Zone.new(_body.view, node)
		for area: Node in node.find_children("*", "Area3D" if node is Node3D else "Area2D", true, false):
			zone.add(area)
		if not zone.parts.is_empty():
			ground.shunned.append(zone)
	return ground


func _trail() -> Trail:
	var area: String = _rig.senses.area()
	if not _trails.has(area):
		_trails[area] = Trail.new(_body.radius)
	return _trails[area]


func _stepper(ground: Ground) -> Stepper:
	var area: String = _rig.senses.area()
	if not _steppers.has(area):
		_steppers[area] = Stepper.new(_rig, _gait, ground)
	_steppers[area].prepare(ground)
	return _steppers[area]


func _journey(ground: Ground, options: Dictionary) -> Journey:
	var journey := Journey.new(_rig, _gait, ground, _steering, _trail())
	journey.pilot.until = options.get("until", Callable())
	journey.runs = options.get("run")
	return journey


## Goes to another side of the goal, if one can be got to, so as to come at it from there.
func _go_round(goal: Goal, ground: Ground, options: Dictionary) -> void:
	var attempt: int = options.attempt
	var side := Vector3.BACK.rotated(Vector3.UP, GOLDEN_ANGLE * (attempt - 1))
	if _body.view == Places.View.SIDE:
		side = Vector3.RIGHT if attempt % 2 == 1 else Vector3.LEFT
	var distance := maxf(goal.extent(), options.get("within", 0.0)) + _body.girth * 3.0
	var standpoint := Goal.new(_body, _as_target(goal.middle() + side * distance), _body.radius * 1.5)
	var journey := _journey(ground, options)
	journey.navigator.most_tests = 3000
	var route: RefCounted = await journey.navigator.plan(standpoint)
	if route.complete and not route.one_way:
		journey.pilot.goal = standpoint
		await journey.pilot.follow(route)


func _look_at(goal: Goal) -> void:
	for _frame: int in 180:
		var camera := _body.node.get_viewport().get_camera_3d() if _body.alive() else null
		var eye := camera.global_position if camera != null and _gait.first_person else _body.at()
		if _steering.turn(goal.middle() - eye, true) < 0.01:
			return
		await _rig.frame


func _headings() -> Dictionary:
	if _body.view == Places.View.SPACE:
		return {
			"north": Vector3.FORWARD, "south": Vector3.BACK, "west": Vector3.LEFT, "east": Vector3.RIGHT
		}
	var headings := {"left": Vector3.LEFT, "right": Vector3.RIGHT}
	if _body.view == Places.View.TOP_DOWN:
		headings.merge({"up": Vector3.FORWARD, "down": Vector3.BACK})
	return headings


func _is_open(heading: Vector3, ground: Ground) -> bool:
	return ground.walk(_body.at(), _body.at() + heading * ground.cell) == Ground.End.ARRIVED


## Pushes one way until the player gains speed that way. Returns the frames it took, or 0.
func _shove(body: Body, heading: Vector3, most: int) -> int:
	var steering := _steering
	var strafes := _gait.strafes
	var least := _gait.pace * 0.05
	var yaw := Gait.yaw_of(body.node, Gait.Frame.BODY) if body.alive() else 0.0
	var start := body.at()
	await _rig.frame
	var drift := (body.at() - start).dot(heading)
	var took := 0
	for frame: int in most:
		var before := body.at()
		steering.push(heading)
		await _rig.frame
		var turning := body.alive() and not strafes and Gait.yaw_of(body.node, Gait.Frame.BODY) != yaw
		if (body.at() - before).dot(heading) > maxf(drift, 0.0) + least or turning:
			took = frame + 1
			break
	steering.halt()
	return took
