extends RefCounted
## Chooses a route: the adapter's, a straight line, the navigation mesh's, or one searched for.

const Body := preload("body.gd")
const Gait := preload("gait.gd")
const Goal := preload("goal.gd")
const Ground := preload("ground.gd")
const Jumps := preload("jumps.gd")
const Places := preload("places.gd")
const Route := preload("route.gd")
const Search := preload("search.gd")

## The last search made, for its evidence.
var search: Search
## False once a route from the adapter or the mesh has led nowhere.
var trusts_others := true
## Whether the last route came from the adapter or the mesh.
var borrowed := false
var most_tests := Search.MOST_TESTS

var _rig: RefCounted
var _gait: Gait
var _ground: Ground
var _body: Body


func _init(rig: RefCounted, gait: Gait, ground: Ground) -> void:
	_rig = rig
	_gait = gait
	_ground = ground
	_body = ground.body


## It may take some frames, to measure the player's jumps the first time that they could help.
func plan(goal: Goal) -> Route:
	var from := _body.at()
	var route: Route = null
	borrowed = false
	if goal.is_place():
		route = _from_adapter(from, goal)
		route = route if route != null else _straight(from, goal)
		route = route if route != null else _from_mesh(from, goal)
	if route == null:
		route = await _searched(goal)
	if _gait.style == Gait.Style.KEYS and not _gait.diagonals:
		route.square(_ground, _gait.right, _gait.down)
	return route


func _searched(goal: Goal) -> Route:
	var may_jump: bool = _body.falls and _gait.actions.get("jump", "") != ""
	may_jump = may_jump and not (_gait.jumps_tried and _gait.arcs.is_empty())
	var route: Route = null
	if not may_jump or _gait.arcs.is_empty() or _body.view != Places.View.SIDE:
		route = _search(goal, false)
		if not may_jump or (route.complete and not route.one_way and not _is_overhead(route, goal)):
			return route
	if not _gait.jumps_tried or _has_more_headroom():
		await Jumps.measure(_rig, _gait, _body)
	return _search(goal, not _gait.arcs.is_empty()) if _body.alive() else Route.new(_body.at())


## Whether the route only ends under a goal that a jump might reach.
func _is_overhead(route: Route, goal: Goal) -> bool:
	return goal.gap(route.end()) > 0.0 and goal.aim(route.end()).y > route.end().y + _body.height


func _has_more_headroom() -> bool:
	if _gait.arcs.is_empty() or not _gait.arcs[-1].cramped:
		return false
	return not _body.sweep(_body.at(), Vector3.UP * (_gait.arcs[-1].peak + _body.height))


func _search(goal: Goal, with_jumps: bool) -> Route:
	search = Search.new(_ground, goal)
	search.most_tests = most_tests
	if with_jumps:
		search.jumps = Jumps.new(_gait, _ground)
		search.safe_drop = _gait.arcs[-1].peak * 0.95
	return search.run(_body.at())


func _straight(from: Vector3, goal: Goal) -> Route:
	var end := _ground.walk(from, goal.aim(from))
	var stop := _ground.stop
	if end == Ground.End.DROPPED or goal.gap(stop) > 0.0 or _ground.trespasses(from, stop):
		return null
	var route := Route.new(from)
	route.add(stop)
	route.complete = true
	return route if not _body.falls or route.is_clear_of_edges(_ground) else null


func _from_adapter(from: Vector3, goal: Goal) -> Route:
	if not trusts_others or not _rig.adapter.has("path"):
		return null
	var ends := [from - _body.offset, goal.origin - Places.flat(_body.offset)]
	var points: Variant = _rig.adapter.ask("path", ends.map(Places.to_game.bind(_body.view)))
	if points == null or points.is_empty():
		return null
	var route := Route.new(from)
	for point: Variant in points:
		route.add(Places.to_space(Places.position_of(point), _body.view) + _body.offset)
	route.complete = true
	borrowed = true
	return route


func _from_mesh(from: Vector3, goal: Goal) -> Route:
	if not trusts_others or _body.view == Places.View.SIDE or not _ground.shunned.is_empty():
		return null
	var is_3d := _body.view == Places.View.SPACE
	var server: Object = NavigationServer3D if is_3d else NavigationServer2D
	var map: RID = (_body.node.get_world_3d() if is_3d else _body.node.get_world_2d()).navigation_map
	if server.map_get_regions(map).is_empty() or server.map_get_iteration_id(map) == 0:
		return null
	var ends := [from, goal.aim(from)].map(Places.to_game.bind(_body.view))
	var route := Route.new(from)
	for point: Variant in server.map_get_path(map, ends[0], ends[1], true):
		route.add(Places.to_space(point, _body.view))
	var near := _body.radius * 4.0
	if route.legs.is_empty() or route.legs[0].to.distance_to(from) > near:
		return null
	if goal.gap(route.end()) > near:
		return null
	route.complete = true
	borrowed = true
	return route
