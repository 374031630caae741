extends RefCounted
## Finds the positions and ids of nodes, in 2D and 3D alike.
##
## It also converts between the game's coordinates and the "movement space", a 3D space with y up in
## which all routes are planned.

## How a game's coordinates map to the movement space.
enum PtView { TOP_DOWN, SIDE, SPACE }


## Returns the Vector2 or Vector3 of a node or point, or null if it has none or has been freed.
static func position_of(target: Variant) -> Variant:
	match typeof(target):
		TYPE_VECTOR2, TYPE_VECTOR3:
			return target
		TYPE_VECTOR2I:
			return Vector2(target)
		TYPE_VECTOR3I:
			return Vector3(target)
	if not is_instance_valid(target) or not target is Node or not target.is_inside_tree():
		return null
	if target is Control:
		return target.get_global_rect().get_center()
	return target.global_position if target is Node2D or target is Node3D else null


## Returns the distance between two nodes or points, or INF if they have no comparable positions.
static func distance(one: Variant, other: Variant) -> float:
	var from: Variant = position_of(one)
	var to: Variant = position_of(other)
	return from.distance_to(to) if from != null and typeof(from) == typeof(to) else INF


## Returns whether a target is a point, or a node that is in the tree.
static func is_there(target: Variant) -> bool:
	if typeof(target) == TYPE_OBJECT:
		return is_instance_valid(target) and target.is_inside_tree()
	return target != null


## Returns the methods connected to a trigger's body_entered. Copies of a trigger share them.
static func handlers_of(trigger: Node) -> Array:
	if not trigger.has_signal("body_entered"):
		return []
	return trigger.get_signal_connection_list("body_entered").map(
		func(connection: Dictionary) -> Callable: return connection["callable"]
	)


## Returns whether a target is a point, or a node that is in the tree and visible.
static func is_shown(target: Variant) -> bool:
	if not is_there(target):
		return false
	return not (target is CanvasItem or target is Node3D) or target.is_visible_in_tree()


static func are_related(one: Node, other: Node) -> bool:
	if one == null or other == null:
		return false
	return one == other or one.is_ancestor_of(other) or other.is_ancestor_of(one)


## Returns the areas within [param reach] of a node, and with [param bodies] the bodies too.
static func triggers_near(node: Node, reach: float, most: int, bodies := false) -> Array:
	if node is Control:
		return []
	var is_3d := node is Node3D
	var query: RefCounted = (
		PhysicsShapeQueryParameters3D.new() if is_3d else PhysicsShapeQueryParameters2D.new()
	)
	query.shape = SphereShape3D.new() if is_3d else CircleShape2D.new()
	query.shape.radius = reach
	query.transform.origin = node.global_position
	query.collide_with_areas = true
	query.collide_with_bodies = bodies
	var space: Object = (node.get_world_3d() if is_3d else node.get_world_2d()).direct_space_state
	var hits: Array = space.intersect_shape(query, most)
	return hits.map(func(hit: Dictionary) -> Object: return hit.collider).filter(is_instance_valid)


static func to_space(point: Variant, view: PtView) -> Vector3:
	if point is Vector3:
		return point
	return Vector3(point.x, -point.y, 0.0) if view == PtView.SIDE else Vector3(point.x, 0.0, point.y)


static func to_game(point: Vector3, view: PtView) -> Variant:
	if view == PtView.SPACE:
		return point
	return Vector2(point.x, -point.y if view == PtView.SIDE else point.z)


## Returns a point of the movement space as a JSON array in the game's coordinates.
static func to_array(point: Vector3, view: PtView) -> Array:
	var own: Variant = to_game(point, view)
	var numbers := [snappedf(own.x, 0.01), snappedf(own.y, 0.01)]
	return numbers + [snappedf(own.z, 0.01)] if own is Vector3 else numbers


## Returns the vector that a JSON array stands for, or null.
static func from_array(numbers: Variant) -> Variant:
	if not numbers is Array or numbers.size() < 2:
		return null
	if numbers.size() == 2:
		return Vector2(numbers[0], numbers[1])
	return Vector3(numbers[0], numbers[1], numbers[2])


static func flat(vector: Vector3) -> Vector3:
	return Vector3(vector.x, 0.0, vector.z)


## Calls [param notice] with each node that is under the root now, and each that is added later.
static func follow_nodes(tree: SceneTree, notice: Callable) -> void:
	if tree.root.is_inside_tree():
		tree.root.find_children("*", "", true, false).map(notice)
	tree.node_added.connect(notice)


## Returns the node with this id, or null.
static func node_at(tree: SceneTree, id: String) -> Node:
	var from := tree.root if id.begins_with("/") else tree.current_scene
	return from.get_node_or_null(id) if from != null and not id.is_empty() else null


## Returns a node's id: its path from the current scene, or its absolute path if it is outside.
static func path_of(node: Variant) -> String:
	if not is_instance_valid(node) or not node is Node or not node.is_inside_tree():
		return ""
	var scene: Node = node.get_tree().current_scene
	var inside: bool = scene != null and scene.is_ancestor_of(node)
	return str(scene.get_path_to(node) if inside else node.get_path())
