extends "walk_component.gd"
## Runs the searches of one trip.
##
## It chooses what each search may use, such as jumps or a finer grid, and has the player's
## abilities measured when a route depends on them.

const PtAbilities := preload("abilities.gd")
const PtAnyTargetGoal := preload("any_target_goal.gd")
const PtFailedSearch := preload("failed_search.gd")
const PtLift := preload("lift.gd")
const PtLinkProvider := preload("link_provider.gd")
const PtNavigator := preload("navigator.gd")
const PtSearch := preload("search.gd")

## A search that reached no more places than this is cheap to repeat on a finer grid.
const FEW_PLACES := 150
## The route by which a target was chosen is used if the walk begins within this many frames.
const FRESH_FRAMES := 4

## The last search, which explains a failure.
var search: PtSearch
var most_tests := PtSearch.MOST_TESTS
var abilities: PtAbilities
var ladders: PtLinkProvider:
	get:
		return _component("ladders.gd")
var lifts: PtLinkProvider:
	get:
		return _component("lifts.gd")
var crossings: PtLinkProvider:
	get:
		return _component("crossings.gd")

var _failed_search: PtFailedSearch
var _trip_began: int
## Whether [member search] came from the cache, and so began somewhere else.
var _is_cached := false
var _cache_hit_on := -1


func _init(navigator: PtNavigator) -> void:
	super(navigator)
	if _memory.failed_search == null:
		_memory.failed_search = PtFailedSearch.new(self)
	_failed_search = _memory.failed_search
	_trip_began = navigator.began
	abilities = PtAbilities.new(self)


## Returns a route to a goal, or toward it. Frames may pass, since jumps are measured on demand.
func find(goal: PtGoal) -> PtRoute:
	_is_cached = false
	_cache_hit_on = -1
	_failed_search.join(self)
	await abilities.measure_pace()
	if not _body.alive():
		return PtRoute.new(_body.at())
	_ignore_moving_platforms()
	var jumps := not _motion.arcs.is_empty()
	var route: PtRoute = null
	var known := _scouted_route(goal)
	if known != null and known.next_jump(0) < 0 and not _is_overhead(known, goal):
		return known
	var failed_in := 0
	var walks_first := abilities.are_untried() or (jumps and _body.is_3d)
	if walks_first and not _is_known_unreachable(goal):
		search = _new_search(goal, false, most_tests / (16 if jumps else 4))
		if search.begin(_body.at()):
			route = search.best_route()
			if not route.one_way and not _is_overhead(route, goal):
				return route
		elif not jumps:
			failed_in = _failed_search.fingerprint()
	if abilities.are_untried() or abilities.have_more_headroom():
		await abilities.measure_jumps()
	var is_still_known := known != null and _scouted_route(goal) != null
	route = known if is_still_known else _search_fully(goal, failed_in)
	if route.complete or not goal.is_place:
		return route
	if abilities.are_stale():
		await abilities.measure_jumps()
		route = _search_fully(goal)
	return route if route.complete else await _search_running(goal, route)


## Searches from any place, to see where the player could get from there.
func explore(from: Vector3, goal: PtGoal, tests: int) -> PtRoute:
	return _new_search(goal, not _motion.arcs.is_empty(), tests).run(from)


## Returns the index of the goal that one search for all goals reaches first, or -1. It uses only
## what has been measured already, so no frame passes.
func scout(goals: Array[PtGoal]) -> int:
	var any := PtAnyTargetGoal.new(_body, goals)
	_ignore_moving_platforms()
	var from := _body.at()
	if not _body.grounded() and _body.sweep(from, Vector3.DOWN * _body.radius * PtGround.DEEPEST):
		from += _body.travel
	var route := explore(from, any, most_tests >> (2 if _motion.arcs.is_empty() else 0))
	_body.ignore([])
	if not route.complete:
		return -1
	var index := any.touched_index if route.grabs() else any.index_near(route.end())
	_memory.scouted = {"target": goals[index].target, "route": route, "frame": _actor.now()}
	return index


## Returns the route to one of the last search's places.
func route_to(index: int) -> PtRoute:
	if not _is_cached:
		return search.route_to(index)
	var route := explore(_body.at(), _goal_at(search.places[index], 0.5), most_tests >> 3)
	route.complete = false
	return PtRoute.new(_body.at()) if route.one_way else route


## Returns the route by which this goal was just chosen, if it still leads there, or else null.
func _scouted_route(goal: PtGoal) -> PtRoute:
	var last := _memory.scouted
	if not last or not is_same(last.target, goal.target) or _trip_began - last.frame > FRESH_FRAMES:
		return null
	var route: PtRoute = last.route
	if route.segments.is_empty() or route.start.distance_to(_body.at()) > _body.radius:
		return null
	var arrives := route.grabs() or goal.gap(route.end()) <= 0.0
	return route if arrives and not route.crosses_avoided(_ground) else null


## Searches with all of the player's abilities, unless a cached search shows that there is no route.
##
## If [member search] has just failed without jumps, [param failed_in] is the fingerprint that the
## level had then. That search is continued if the player turned out to have no jump.
func _search_fully(goal: PtGoal, failed_in := 0) -> PtRoute:
	if not _body.alive():
		return PtRoute.new(_body.at())
	_is_cached = _is_known_unreachable(goal)
	if _is_cached:
		return route_to(search.closest) if goal.is_place else PtRoute.new(_body.at())
	# In an area that has already exhausted a whole search, a bot with no objective spends less.
	var is_thrifty: bool = _failed_search.has_run_out and _actor.adapter.wanted().is_empty()
	var tests := most_tests / (10 if is_thrifty else 1)
	var is_unchanged := failed_in != 0 and failed_in == _failed_search.fingerprint()
	if not (is_unchanged and search.resume(_body.at(), tests)):
		search = _new_search(goal, not _motion.arcs.is_empty(), tests)
		search.begin(_body.at())
	var route := search.best_route()
	if route.complete or not (search.exhausted or search.has_stalled()):
		return route
	var finer := _search_finely(goal) if search.exhausted else null
	if finer == null:
		_failed_search.keep(search, goal)
	return route if finer == null else finer


## Searches on a finer grid, since the usual grid can miss narrow passages with corners.
func _search_finely(goal: PtGoal) -> PtRoute:
	var tight := search.failures.filter(func(it: Dictionary) -> bool: return it.blocker != null)
	if _body.is_side_on or not goal.is_place:
		return null
	if search.places.size() > FEW_PLACES and tight.size() < search.places.size() * 2:
		return null
	var route := PtSearch.new(self, goal, most_tests >> 1, 2.5).run(_body.at())
	return route if route.complete and not route.one_way else null


## Returns whether a cached search shows that there is no route, and makes it [member search].
func _is_known_unreachable(goal: PtGoal) -> bool:
	if _cache_hit_on != _actor.now():
		var known := _failed_search.recall(goal)
		if known == null:
			return false
		search = known
		_cache_hit_on = _actor.now()
	return true


## Searches again at running pace, since a gap may be too wide for a jump at a walk.
func _search_running(goal: PtGoal, walked: PtRoute) -> PtRoute:
	if _motion.arcs.is_empty() or _motion.always_runs or not _failed_search.is_new(goal):
		return walked
	var before := _body.at()
	var pace := _motion.pace
	var run_pace := await abilities.measure_running()
	if run_pace > pace * 1.1 and _body.alive():
		_motion.pace = run_pace
		var route := explore(_body.at(), goal, most_tests >> 2)
		if route.complete:
			_motion.always_runs = true
			return route
		_motion.pace = pace
	return walked if _body.at() == before else _search_fully(goal)


## Returns whether the route only ends under a goal that a jump might reach.
func _is_overhead(route: PtRoute, goal: PtGoal) -> bool:
	return goal.gap(route.end()) > 0.0 and goal.aim(route.end()).y > route.end().y + _body.height


## Leaves moving platforms out of the physics queries, except the one that the player is on.
func _ignore_moving_platforms() -> void:
	_body.ignore([])
	_body.ignore(PtLift.platforms(_body).filter(_is_moving))


func _is_moving(platform: Node) -> bool:
	var server: Object = PhysicsServer3D if _body.is_3d else PhysicsServer2D
	var rid: RID = platform.get_rid()
	var velocity: Variant = server.body_get_state(rid, server.BODY_STATE_LINEAR_VELOCITY)
	var is_lift := _memory.lifts.any(func(it: PtLift) -> bool: return it.node == platform)
	return (is_lift or velocity.length() > _body.radius * 0.01) and _body.underfoot() != platform


func _new_search(goal: PtGoal, with_jumps: bool, tests: int) -> PtSearch:
	var prepared := PtSearch.new(self, goal, tests)
	# Each provider's cheap condition comes first, so that it is compiled only if it may apply.
	if _body.is_side_on and ladders.survey():
		prepared.providers.append(ladders)
	if _memory.has_lifts() and lifts.survey():
		prepared.providers.append(lifts)
	if not _motion.powers.is_empty() and crossings.survey():
		prepared.providers.append(crossings)
	if with_jumps:
		prepared.jumps = _actor.compile("jumps.gd").new(self)
		prepared.providers.push_front(prepared.jumps)
		prepared.safe_drop = _motion.arcs[-1].peak * 0.95
	return prepared
