extends "walk_component.gd"
## Plans a route: the adapter's, a straight line, the navigation mesh's, or else one found by
## search.

const PtSuggestedRoutes := preload("suggested_routes.gd")

var suggested: PtSuggestedRoutes
## The searcher.gd of this trip. It is compiled on first use, as a straight walk needs no search.
var searcher: RefCounted:
	get:
		return _component("searcher.gd")
## The frame on which the trip began.
var began: int


func _init(parent: RefCounted) -> void:
	super(parent)
	began = _actor.now()
	suggested = PtSuggestedRoutes.new(self)


## Returns a route to a goal, or toward it. Frames may pass, since jumps are measured on demand.
func plan(goal: PtGoal) -> PtRoute:
	var route: PtRoute = null
	# If the player is bound to a mesh, the search goes first, since it also avoids bodies on the mesh.
	var keeps_to_mesh: bool = _ground.permit.is_valid() and not _actor.adapter.has("passable")
	if goal.is_place:
		route = suggested.from_adapter(goal)
		route = route if route != null else straight(goal)
		route = route if route != null or keeps_to_mesh else suggested.from_mesh(goal)
		route = route if route != null else suggested.from_tiles(goal)
	if route == null:
		route = await searcher.find(goal)
	if not route.complete and goal.is_place and keeps_to_mesh and _body.alive():
		var by_mesh := suggested.from_mesh(goal)
		route = route if by_mesh == null else by_mesh
	_memory.scouted = {}
	if _motion.style == PtStyle.KEYS and not _motion.diagonals:
		route.square(_ground, _motion.right, _motion.down)
	return route


## Returns the straight walk to a goal, or null if that does not get there.
func straight(goal: PtGoal) -> PtRoute:
	var from := _body.at()
	var end := _ground.walk(from, goal.aim(from))
	var stop := _ground.stop
	if end == PtGround.PtEnd.DROPPED or goal.gap(stop) > 0.0 or _ground.crosses_avoided(from, stop):
		return null
	var route := PtRoute.new(from)
	route.add(stop)
	route.complete = true
	return route if not _body.falls or route.is_clear_of_edges(_ground) else null
