extends RefCounted
## A click-to-walk player with a navigation agent keeps to the mesh, though no collider says so.
## A click beside the mesh sends it somewhere else, by a way that nobody planned.

const PtBody := preload("body.gd")

## How far off the mesh still counts as on it, in body radii.
const SLACK := 0.2


## What the adapter's passable() would be, or an empty Callable if no mesh holds the player.
static func permit(body: PtBody) -> Callable:
	var is_3d := body.node is Node3D
	var agents := body.node.find_children(
		"*", "NavigationAgent3D" if is_3d else "NavigationAgent2D", true, false
	)
	if agents.is_empty():
		return Callable()
	var server: Object = NavigationServer3D if is_3d else NavigationServer2D
	var map: RID = agents[0].get_navigation_map()
	if server.map_get_regions(map).is_empty() or server.map_get_iteration_id(map) == 0:
		return Callable()
	var distance := func(place: Variant) -> float:
		var away: Variant = server.map_get_closest_point(map, place) - place
		return Vector2(away.x, away.z).length() if is_3d else away.length()
	return func(ends: Array) -> bool:
		var off: float = distance.call(ends[1])
		return off <= body.radius * SLACK or off < distance.call(ends[0])
