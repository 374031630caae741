extends RefCounted
## Chooses a route: the adapter's, a straight line, the navigation mesh's, or one searched for.

const PtAbilities := preload("abilities.gd")
const PtActor := preload("actor.gd")
const PtBody := preload("body.gd")
const PtCrossings := preload("crossings.gd")
const PtGait := preload("gait.gd")
const PtGoal := preload("goal.gd")
const PtGround := preload("ground.gd")
const PtJumps := preload("jumps.gd")
const PtLadders := preload("ladders.gd")
const PtLifts := preload("lifts.gd")
const PtPlaces := preload("../core/places.gd")
const PtRegion := preload("region.gd")
const PtRoute := preload("route.gd")
const PtSearch := preload("search.gd")
const PtTileRoutes := preload("tile_routes.gd")
const PtWay := preload("way.gd")

## Ground of no more places than this is cheap to search again.
const FEW_PLACES := 150
const FAR_CELLS := 60.0

## The last search made, for its evidence.
var search: PtSearch
## False once a route from the adapter or the mesh has led nowhere.
var trusts_others := true
## Whether the last route came from the adapter or the mesh.
var borrowed := false
var most_tests := PtSearch.MOST_TESTS
## A route to the goal that was found a moment ago, which may save the first search.
var scouted: PtRoute
var ladders: PtLadders
var lifts: PtLifts
var crossings: PtCrossings

var _actor: PtActor
var _gait: PtGait
var _ground: PtGround
var _body: PtBody
var _region: PtRegion
var _pulse: Callable
var _moving: Array = []
var _abilities: PtAbilities
var _ways: Array[PtWay]
## Whether the last search is an earlier one, which began somewhere else.
var _recalled := false
var _hopeless_on := -1


func _init(actor: PtActor, gait: PtGait, ground: PtGround, region: PtRegion) -> void:
	_actor = actor
	_gait = gait
	_ground = ground
	_body = ground.body
	_region = region
	_pulse = actor.notes.worked.emit
	_abilities = PtAbilities.new(actor, gait, ground)
	ladders = PtLadders.new(actor, gait, ground)
	lifts = PtLifts.new(actor, gait, ground)
	crossings = PtCrossings.new(actor, gait, ground)
	_ways = [ladders, lifts, crossings]


## It may take some frames, to measure the player's jumps the first time that they could help.
func plan(goal: PtGoal) -> PtRoute:
	var from := _body.at()
	var route: PtRoute = null
	borrowed = false
	_recalled = false
	_hopeless_on = -1
	if goal.is_place():
		route = _from_adapter(from, goal)
		route = route if route != null else _straight(from, goal)
		route = route if route != null or _is_held_by_a_mesh() else _from_mesh(from, goal)
		route = route if route != null else _from_tiles(from, goal)
	if route == null:
		route = await _searched(goal)
	if not route.complete and goal.is_place() and _is_held_by_a_mesh() and _body.alive():
		var by_mesh := _from_mesh(_body.at(), goal)
		route = route if by_mesh == null else by_mesh
	scouted = null
	if _gait.style == PtGait.PtStyle.KEYS and not _gait.diagonals:
		route.square(_ground, _gait.right, _gait.down)
	return route


## Searches from a place where the player is not, to see where that would lead.
func explore(from: Vector3, goal: PtGoal, tests: int) -> PtRoute:
	return _prepared(goal, not _gait.arcs.is_empty(), tests).run(from)


func is_in_line(goal: PtGoal) -> bool:
	return _straight(_body.at(), goal) != null


## One search with what is known already, so that no frame passes.
func scout(goal: PtGoal) -> PtRoute:
	_overlook_platforms()
	var from := _body.at()
	if not _body.grounded() and _body.sweep(from, Vector3.DOWN * _body.radius * PtGround.DEEPEST):
		from += _body.travel
	var route := explore(from, goal, most_tests >> (2 if _gait.arcs.is_empty() else 0))
	_body.overlook([])
	return route


## Measures the jumps, unless that has been tried. Returns whether it had not.
func try_jumps() -> bool:
	if not _abilities.are_untried():
		return false
	await _abilities.measure_pace()
	if _body.alive():
		await _abilities.measure_jumps()
	return true


## The route to one of the last search's places.
func route_to(index: int) -> PtRoute:
	if not _recalled:
		return search.route_to(index)
	var place := PtGoal.new(_body, _body.as_target(search.places[index]), _body.radius * 0.5)
	var route := explore(_body.at(), place, most_tests >> 3)
	route.complete = false
	return PtRoute.new(_body.at()) if route.one_way else route


func _searched(goal: PtGoal) -> PtRoute:
	await _abilities.measure_pace()
	if not _body.alive():
		return PtRoute.new(_body.at())
	_overlook_platforms()
	var jumps := not _gait.arcs.is_empty()
	var route: PtRoute = null
	var known := scouted if scouted != null and _still_leads(scouted, goal) else null
	if known != null and known.next_jump(0) < 0 and not _is_overhead(known, goal):
		return known
	var walks_first := _abilities.are_untried() or (jumps and _body.view == PtPlaces.PtView.SPACE)
	if walks_first and not _is_hopeless(goal):
		route = _search(goal, false, most_tests / (16 if jumps else 4))
		if route.complete and not route.one_way and not _is_overhead(route, goal):
			return route
	if _abilities.are_untried() or _abilities.have_more_headroom():
		await _abilities.measure_jumps()
	route = known if known != null and _still_leads(known, goal) else _fully(goal)
	if route.complete or not goal.is_place():
		return route
	if _abilities.are_stale():
		await _abilities.measure_jumps()
		route = _fully(goal)
	return route if route.complete else await _at_a_run(goal, route)


func _still_leads(route: PtRoute, goal: PtGoal) -> bool:
	if route.legs.is_empty() or route.start.distance_to(_body.at()) > _body.radius:
		return false
	var grabs := route.legs[-1].leap != null and route.legs[-1].leap.grabs
	return (grabs or goal.gap(route.end()) <= 0.0) and not route.trespasses(_ground)


## A search with all that the player can do, unless an earlier one shows it to be hopeless.
func _fully(goal: PtGoal) -> PtRoute:
	if not _body.alive():
		return PtRoute.new(_body.at())
	_recalled = _is_hopeless(goal)
	if _recalled:
		return route_to(search.closest) if goal.is_place() else PtRoute.new(_body.at())
	# Where one whole search has been wasted, a bot that is only looking round spends less.
	var frugal: bool = _region.is_vast() and _actor.adapter.wanted().is_empty()
	var route := _search(goal, not _gait.arcs.is_empty(), most_tests / (10 if frugal else 1))
	if route.complete or not (search.exhausted or search.has_stalled()):
		return route
	var finer := _finely(goal) if search.exhausted else null
	if finer == null:
		_region.keep(search, goal, _gait, _ground, _moving)
	return route if finer == null else finer


## Passages with corners, little wider than the body, can slip through the usual lattice.
func _finely(goal: PtGoal) -> PtRoute:
	var tight := search.failures.filter(func(it: Dictionary) -> bool: return it.blocker != null)
	if _body.view == PtPlaces.PtView.SIDE or not goal.is_place():
		return null
	if search.places.size() > FEW_PLACES and tight.size() < search.places.size() * 2:
		return null
	var fine := PtSearch.new(_ground, goal, 2.5)
	fine.pulse = _pulse
	fine.most_tests = most_tests >> 1
	var route := fine.run(_body.at())
	return route if route.complete and not route.one_way else null


## If so, [member search] is the one that shows it.
func _is_hopeless(goal: PtGoal) -> bool:
	if _hopeless_on != _actor.now():
		var known := _region.recall(goal, _gait, _ground, _moving)
		if known == null or known.may_reach(goal, _ground):
			return false
		search = known
		_hopeless_on = _actor.now()
	return true


## A gap may be too wide for a jump at a walk.
func _at_a_run(goal: PtGoal, walked: PtRoute) -> PtRoute:
	if _gait.arcs.is_empty() or _gait.always_runs or not _region.is_new(goal):
		return walked
	var before := _body.at()
	var pace := _gait.pace
	var run_pace := await _abilities.measure_running()
	if run_pace > pace * 1.1 and _body.alive():
		_gait.pace = run_pace
		var route := explore(_body.at(), goal, most_tests >> 2)
		if route.complete:
			_gait.always_runs = true
			return route
		_gait.pace = pace
	return walked if _body.at() == before else _fully(goal)


## A platform is no ground to plan on, unless the player is on it.
func _overlook_platforms() -> void:
	_body.overlook([])
	_moving = _body.platforms().filter(_is_moving)
	if not _moving.is_empty():
		_body.overlook(_moving)


func _is_moving(platform: Node) -> bool:
	var server: Object = PhysicsServer3D if platform is Node3D else PhysicsServer2D
	var velocity: Variant = server.body_get_state(
		platform.get_rid(), server.BODY_STATE_LINEAR_VELOCITY
	)
	var underfoot := _body.ray(
		_body.at() + Vector3.UP * _body.radius, _body.at() + Vector3.DOWN * _body.radius
	)
	var is_lift := _ground.lifts.any(func(it: PtGround.PtLift) -> bool: return it.node == platform)
	var moves: bool = is_lift or velocity.length() > _body.radius * 0.01
	return moves and not (underfoot and _body.collider == platform)


## Whether the route only ends under a goal that a jump might reach.
func _is_overhead(route: PtRoute, goal: PtGoal) -> bool:
	return goal.gap(route.end()) > 0.0 and goal.aim(route.end()).y > route.end().y + _body.height


func _search(goal: PtGoal, with_jumps: bool, tests: int) -> PtRoute:
	search = _prepared(goal, with_jumps, tests)
	return search.run(_body.at())


func _prepared(goal: PtGoal, with_jumps: bool, tests: int) -> PtSearch:
	var prepared := PtSearch.new(_ground, goal)
	prepared.pulse = _pulse
	prepared.most_tests = tests
	prepared.ways = _ways.filter(func(way: PtWay) -> bool: return way.survey())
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
	if not trusts_others or not _actor.adapter.has("path"):
		return null
	var ends := [from - _body.offset, goal.origin - PtPlaces.flat(_body.offset)]
	var points: Variant = _actor.adapter.ask("path", ends.map(PtPlaces.to_game.bind(_body.view)))
	if points == null or points.is_empty():
		return null
	var route := PtRoute.new(from)
	for point: Variant in points:
		route.add(PtPlaces.to_space(PtPlaces.position_of(point), _body.view) + _body.offset)
	route.complete = true
	borrowed = true
	return route


func _from_tiles(from: Vector3, goal: PtGoal) -> PtRoute:
	if not trusts_others or from.distance_to(goal.origin) < _ground.cell * FAR_CELLS:
		return null
	var route := PtTileRoutes.find(_ground, from, goal)
	if route != null and route.trespasses(_ground):
		return null
	borrowed = route != null
	return route


## Then the search keeps to the mesh too, and also goes round who stands on it.
func _is_held_by_a_mesh() -> bool:
	return _ground.permit.is_valid() and not _actor.adapter.has("passable")


func _from_mesh(from: Vector3, goal: PtGoal) -> PtRoute:
	if not trusts_others or _body.view == PtPlaces.PtView.SIDE:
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
	if goal.gap(route.end()) > near or route.trespasses(_ground):
		return null
	route.complete = true
	borrowed = true
	return route
