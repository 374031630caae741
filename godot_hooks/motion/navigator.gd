extends RefCounted
## Chooses a route: the adapter's, a straight line, the navigation mesh's, or one searched for.

const PtBody := preload("body.gd")
const PtGait := preload("gait.gd")
const PtGoal := preload("goal.gd")
const PtGround := preload("ground.gd")
const PtJumps := preload("jumps.gd")
const PtPlaces := preload("places.gd")
const PtRoute := preload("route.gd")
const PtSearch := preload("search.gd")

## The last search made, for its evidence.
var search: PtSearch
## False once a route from the adapter or the mesh has led nowhere.
var trusts_others := true
## Whether the last route came from the adapter or the mesh.
var borrowed := false
var most_tests := PtSearch.MOST_TESTS

var _rig: RefCounted
var _gait: PtGait
var _ground: PtGround
var _body: PtBody


func _init(rig: RefCounted, gait: PtGait, ground: PtGround) -> void:
	_rig = rig
	_gait = gait
	_ground = ground
	_body = ground.body


## It may take some frames, to measure the player's jumps the first time that they could help.
func plan(goal: PtGoal) -> PtRoute:
	var from := _body.at()
	var route: PtRoute = null
	borrowed = false
	if goal.is_place():
		route = _from_adapter(from, goal)
		route = route if route != null else _straight(from, goal)
		route = route if route != null else _from_mesh(from, goal)
	if route == null:
		route = await _searched(goal)
	if _gait.style == PtGait.PtStyle.KEYS and not _gait.diagonals:
		route.square(_ground, _gait.right, _gait.down)
	return route


## Searches from a place where the player is not, to see where that would lead.
func explore(from: Vector3, goal: PtGoal, tests: int) -> PtRoute:
	return _prepared(goal, not _gait.arcs.is_empty(), tests).run(from)


func _searched(goal: PtGoal) -> PtRoute:
	var moving := _body.platforms().filter(_is_moving)
	if not moving.is_empty():
		_body.overlook(moving)
	var may_jump: bool = _body.falls and _gait.actions.get("jump", "") != ""
	may_jump = may_jump and not (_gait.jumps_tried and _gait.arcs.is_empty())
	var route: PtRoute = null
	if not may_jump or _gait.arcs.is_empty() or _body.view != PtPlaces.PtView.SIDE:
		var share := 1 if not may_jump else (4 if _gait.arcs.is_empty() else 16)
		route = _search(goal, false, most_tests / share)
		if not may_jump or (route.complete and not route.one_way and not _is_overhead(route, goal)):
			return route
	if not _gait.jumps_tried or _has_more_headroom():
		await PtJumps.measure(_rig, _gait, _body)
	if not _body.alive():
		return PtRoute.new(_body.at())
	return _search(goal, not _gait.arcs.is_empty(), most_tests)


func _is_moving(platform: Node) -> bool:
	var server: Object = PhysicsServer3D if platform is Node3D else PhysicsServer2D
	var velocity: Variant = server.body_get_state(
		platform.get_rid(), server.BODY_STATE_LINEAR_VELOCITY
	)
	var underfoot := _body.ray(
		_body.at() + Vector3.UP * _body.radius, _body.at() + Vector3.DOWN * _body.radius
	)
	return (
		velocity.length() > _body.radius * 0.01 and not (underfoot and _body.collider == platform)
	)


## Whether the route only ends under a goal that a jump might reach.
func _is_overhead(route: PtRoute, goal: PtGoal) -> bool:
	return goal.gap(route.end()) > 0.0 and goal.aim(route.end()).y > route.end().y + _body.height


func _has_more_headroom() -> bool:
	if _gait.arcs.is_empty() or not _gait.arcs[-1].cramped:
		return false
	return not _body.sweep(_body.at(), Vector3.UP * (_gait.arcs[-1].peak * 1.5 + _body.radius))


func _search(goal: PtGoal, with_jumps: bool, tests: int) -> PtRoute:
	search = _prepared(goal, with_jumps, tests)
	return search.run(_body.at())


func _prepared(goal: PtGoal, with_jumps: bool, tests: int) -> PtSearch:
	var prepared := PtSearch.new(_ground, goal)
	prepared.most_tests = tests
	if with_jumps:
		prepared.jumps = PtJumps.new(_gait, _ground)
		prepared.safe_drop = _gait.arcs[-1].peak * 0.95
	return prepared


func _straight(from: Vector3, goal: PtGoal) -> PtRoute:
	var end := _ground.walk(from, goal.aim(from))
	var stop := _ground.stop
	if end == PtGround.PtEnd.DROPPED or goal.gap(stop) > 0.0 or _ground.trespasses(from, stop):
		return null
	var route := PtRoute.new(from)
	route.add(stop)
	route.complete = true
	return route if not _body.falls or route.is_clear_of_edges(_ground) else null


func _from_adapter(from: Vector3, goal: PtGoal) -> PtRoute:
	if not trusts_others or not _rig.adapter.has("path"):
		return null
	var ends := [from - _body.offset, goal.origin - PtPlaces.flat(_body.offset)]
	var points: Variant = _rig.adapter.ask("path", ends.map(PtPlaces.to_game.bind(_body.view)))
	if points == null or points.is_empty():
		return null
	var route := PtRoute.new(from)
	for point: Variant in points:
		route.add(PtPlaces.to_space(PtPlaces.position_of(point), _body.view) + _body.offset)
	route.complete = true
	borrowed = true
	return route


func _from_mesh(from: Vector3, goal: PtGoal) -> PtRoute:
	if not trusts_others or _body.view == PtPlaces.PtView.SIDE or not _ground.shunned.is_empty():
		return null
	var is_3d := _body.view == PtPlaces.PtView.SPACE
	var server: Object = NavigationServer3D if is_3d else NavigationServer2D
	var map: RID = (
		(_body.node.get_world_3d() if is_3d else _body.node.get_world_2d()).navigation_map
	)
	if server.map_get_regions(map).is_empty() or server.map_get_iteration_id(map) == 0:
		return null
	var ends := [from, goal.aim(from)].map(PtPlaces.to_game.bind(_body.view))
	var route := PtRoute.new(from)
	for point: Variant in server.map_get_path(map, ends[0], ends[1], true):
		route.add(PtPlaces.to_space(point, _body.view))
	var near := _body.radius * 4.0
	if route.legs.is_empty() or route.legs[0].to.distance_to(from) > near:
		return null
	if goal.gap(route.end()) > near:
		return null
	route.complete = true
	borrowed = true
	return route
