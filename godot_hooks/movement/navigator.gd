extends "walk_part.gd"
## Chooses a route: the adapter's, a straight line, the navigation mesh's, or one searched for.

const PtAbilities := preload("abilities.gd")
const PtAnyOf := preload("any_of.gd")
const PtCrossings := preload("crossings.gd")
const PtFailedSearch := preload("failed_search.gd")
const PtJumps := preload("jumps.gd")
const PtLadders := preload("ladders.gd")
const PtLifts := preload("lifts.gd")
const PtSearch := preload("search.gd")
const PtSuggestedRoutes := preload("suggested_routes.gd")
const PtWay := preload("way.gd")

## Ground of no more places than this is cheap to search again.
const FEW_PLACES := 150
## The route by which a target was chosen is used if the walk begins within this many frames.
const FRESH_FRAMES := 4

## The last search made, for its evidence.
var search: PtSearch
var most_tests := PtSearch.MOST_TESTS
var suggested: PtSuggestedRoutes
var abilities: PtAbilities
var ladders: PtLadders
var lifts: PtLifts
var crossings: PtCrossings

var _failed_search: PtFailedSearch
var _made_on: int
## Whether the last search is an earlier one, which began somewhere else.
var _recalled := false
var _hopeless_on := -1


func _init(maker: RefCounted, failed_search: PtFailedSearch) -> void:
	super(maker)
	_failed_search = failed_search
	_made_on = _actor.now()
	suggested = PtSuggestedRoutes.new(self)
	abilities = PtAbilities.new(self)
	ladders = PtLadders.new(self)
	lifts = PtLifts.new(self)
	crossings = PtCrossings.new(self)


## The route to a goal, or toward it. Frames may pass, to measure jumps when they first could help.
func plan(goal: PtGoal) -> PtRoute:
	var route: PtRoute = null
	_recalled = false
	_hopeless_on = -1
	_failed_search.join(self)
	# If a mesh holds the player, the search keeps to it too, and also goes round who stands on it.
	var is_held: bool = _ground.permit.is_valid() and not _actor.adapter.has("passable")
	if goal.is_place:
		route = suggested.from_adapter(goal)
		route = route if route != null else straight(goal)
		route = route if route != null or is_held else suggested.from_mesh(goal)
		route = route if route != null else suggested.from_tiles(goal)
	if route == null:
		route = await _searched(goal)
	if not route.complete and goal.is_place and is_held and _body.alive():
		var by_mesh := suggested.from_mesh(goal)
		route = route if by_mesh == null else by_mesh
	_trail.scouted = {}
	if _gait.style == PtStyle.KEYS and not _gait.diagonals:
		route.square(_ground, _gait.right, _gait.down)
	return route


## The straight walk to a goal, or null if that does not get there.
func straight(goal: PtGoal) -> PtRoute:
	var from := _body.at()
	var end := _ground.walk(from, goal.aim(from))
	var stop := _ground.stop
	if end == PtGround.PtEnd.DROPPED or goal.gap(stop) > 0.0 or _ground.trespasses(from, stop):
		return null
	var route := PtRoute.new(from)
	route.add(stop)
	route.complete = true
	return route if not _body.falls or route.is_clear_of_edges(_ground) else null


## Searches from a place where the player is not, to see where that would lead.
func explore(from: Vector3, goal: PtGoal, tests: int) -> PtRoute:
	return _prepared(goal, not _gait.arcs.is_empty(), tests).run(from)


## The index of the first of the goals that one search for them all comes to, or -1. It goes by
## what is known already, so that no frame passes.
func scout(goals: Array[PtGoal]) -> int:
	var any := PtAnyOf.new(_body, goals)
	lifts.overlook_moving()
	var from := _body.at()
	if not _body.grounded() and _body.sweep(from, Vector3.DOWN * _body.radius * PtGround.DEEPEST):
		from += _body.travel
	var route := explore(from, any, most_tests >> (2 if _gait.arcs.is_empty() else 0))
	_body.overlook([])
	if not route.complete:
		return -1
	var index := any.touched_index if route.grabs() else any.index_near(route.end())
	_trail.scouted = {"target": goals[index].target, "route": route, "frame": _actor.now()}
	return index


## The route to one of the last search's places.
func route_to(index: int) -> PtRoute:
	if not _recalled:
		return search.route_to(index)
	var route := explore(_body.at(), _goal_at(search.places[index], 0.5), most_tests >> 3)
	route.complete = false
	return PtRoute.new(_body.at()) if route.one_way else route


func _searched(goal: PtGoal) -> PtRoute:
	await abilities.measure_pace()
	if not _body.alive():
		return PtRoute.new(_body.at())
	lifts.overlook_moving()
	var jumps := not _gait.arcs.is_empty()
	var route: PtRoute = null
	var known := _scouted(goal)
	if known != null and known.next_jump(0) < 0 and not _is_overhead(known, goal):
		return known
	var walks_first := abilities.are_untried() or (jumps and _body.is_3d)
	if walks_first and not _is_hopeless(goal):
		route = _search(goal, false, most_tests / (16 if jumps else 4))
		if route.complete and not route.one_way and not _is_overhead(route, goal):
			return route
	if abilities.are_untried() or abilities.have_more_headroom():
		await abilities.measure_jumps()
	route = known if known != null and _scouted(goal) != null else _search_fully(goal)
	if route.complete or not goal.is_place:
		return route
	if abilities.are_stale():
		await abilities.measure_jumps()
		route = _search_fully(goal)
	return route if route.complete else await _at_a_run(goal, route)


## The route by which this goal was just chosen, if it still leads there; or else null.
func _scouted(goal: PtGoal) -> PtRoute:
	var last := _trail.scouted
	if not last or not is_same(last.target, goal.target) or _made_on - last.frame > FRESH_FRAMES:
		return null
	var route: PtRoute = last.route
	if route.legs.is_empty() or route.start.distance_to(_body.at()) > _body.radius:
		return null
	var arrives := route.grabs() or goal.gap(route.end()) <= 0.0
	return route if arrives and not route.trespasses(_ground) else null


## A search with all that the player can do, unless an earlier one shows it to be hopeless.
func _search_fully(goal: PtGoal) -> PtRoute:
	if not _body.alive():
		return PtRoute.new(_body.at())
	_recalled = _is_hopeless(goal)
	if _recalled:
		return route_to(search.closest) if goal.is_place else PtRoute.new(_body.at())
	# Where one whole search has been wasted, a bot that is only looking round spends less.
	var frugal: bool = _failed_search.is_vast and _actor.adapter.wanted().is_empty()
	var route := _search(goal, not _gait.arcs.is_empty(), most_tests / (10 if frugal else 1))
	if route.complete or not (search.exhausted or search.has_stalled()):
		return route
	var finer := _search_finely(goal) if search.exhausted else null
	if finer == null:
		_failed_search.keep(search, goal)
	return route if finer == null else finer


## Passages with corners, little wider than the body, can slip through the usual lattice.
func _search_finely(goal: PtGoal) -> PtRoute:
	var tight := search.failures.filter(func(it: Dictionary) -> bool: return it.blocker != null)
	if _body.is_side_on or not goal.is_place:
		return null
	if search.places.size() > FEW_PLACES and tight.size() < search.places.size() * 2:
		return null
	var route := PtSearch.new(self, goal, most_tests >> 1, 2.5).run(_body.at())
	return route if route.complete and not route.one_way else null


## Whether an earlier search shows that there is no way. If so, that becomes [member search].
func _is_hopeless(goal: PtGoal) -> bool:
	if _hopeless_on != _actor.now():
		var known := _failed_search.recall(goal)
		if known == null:
			return false
		search = known
		_hopeless_on = _actor.now()
	return true


## Searches again at running pace, since a gap may be too wide for a jump at a walk.
func _at_a_run(goal: PtGoal, walked: PtRoute) -> PtRoute:
	if _gait.arcs.is_empty() or _gait.always_runs or not _failed_search.is_new(goal):
		return walked
	var before := _body.at()
	var pace := _gait.pace
	var run_pace := await abilities.measure_running()
	if run_pace > pace * 1.1 and _body.alive():
		_gait.pace = run_pace
		var route := explore(_body.at(), goal, most_tests >> 2)
		if route.complete:
			_gait.always_runs = true
			return route
		_gait.pace = pace
	return walked if _body.at() == before else _search_fully(goal)


## Whether the route only ends under a goal that a jump might reach.
func _is_overhead(route: PtRoute, goal: PtGoal) -> bool:
	return goal.gap(route.end()) > 0.0 and goal.aim(route.end()).y > route.end().y + _body.height


func _search(goal: PtGoal, with_jumps: bool, tests: int) -> PtRoute:
	search = _prepared(goal, with_jumps, tests)
	return search.run(_body.at())


func _prepared(goal: PtGoal, with_jumps: bool, tests: int) -> PtSearch:
	var prepared := PtSearch.new(self, goal, tests)
	var ways: Array[PtWay] = [ladders, lifts, crossings]
	prepared.ways = ways.filter(func(way: PtWay) -> bool: return way.survey())
	if with_jumps:
		prepared.jumps = PtJumps.new(self)
		prepared.ways.push_front(prepared.jumps)
		prepared.safe_drop = _gait.arcs[-1].peak * 0.95
	return prepared
