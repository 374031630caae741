extends RefCounted
## Positions: the game's own, and the one y-up space in which all movement is worked out.

## How a game's coordinates lie in that space.
enum PtView { TOP_DOWN, SIDE, SPACE }


## The Vector2 or Vector3 of a node or point, or null if it has none or has been freed.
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


static func to_space(point: Variant, view: PtView) -> Vector3:
	if point is Vector3:
		return point
	return (
		Vector3(point.x, -point.y, 0.0) if view == PtView.SIDE else Vector3(point.x, 0.0, point.y)
	)


static func to_game(point: Vector3, view: PtView) -> Variant:
	if view == PtView.SPACE:
		return point
	return Vector2(point.x, -point.y if view == PtView.SIDE else point.z)


## A point as the game's coordinates in a JSON array.
static func to_array(point: Vector3, view: PtView) -> Array:
	var own: Variant = to_game(point, view)
	var numbers := [snappedf(own.x, 0.01), snappedf(own.y, 0.01)]
	return numbers + [snappedf(own.z, 0.01)] if own is Vector3 else numbers


static func flat(vector: Vector3) -> Vector3:
	return Vector3(vector.x, 0.0, vector.z)


## A node's id, as senses.gd gives it: its path from the current scene, if it lies in that.
static func path_of(node: Variant) -> String:
	if not is_instance_valid(node) or not node is Node or not node.is_inside_tree():
		return ""
	var scene: Node = node.get_tree().current_scene
	var inside: bool = scene != null and scene.is_ancestor_of(node)
	return str(scene.get_path_to(node) if inside else node.get_path())
