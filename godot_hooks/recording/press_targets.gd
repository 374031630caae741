extends RefCounted
## Finds the target of a press during recording: the node under the pointer, or near the avatar.

const PtJsonData := preload("../core/json_data.gd")
const PtLocate := preload("../core/locate.gd")
const PtProbes := preload("../probes/probes.gd")

const MOST_HITS := 32
const MOST_NEAR := 4
## How near to the avatar a node must be, in pixels for 2D and in metres for 3D.
const REACH := {TYPE_VECTOR2: 40.0, TYPE_VECTOR3: 1.5}
const FARTHEST_PICK := 1000.0
## A Control that takes up more of the window than this is a backdrop.
const BACKDROP := 0.3

var _probes: PtProbes
var _root: Window
## The ids of the 2D and 3D nodes that have a script or a scene of their own.
var _placed: Array[int] = []


func _init(probes: PtProbes) -> void:
	_probes = probes
	_root = probes.tree.root
	_root.find_children("*", "", true, false).map(_on_node_added)
	probes.tree.node_added.connect(_on_node_added)


## Describes what is at a pixel, as Pointer in model/parts.py. It ignores [param carried].
func spot_at(pixel: Vector2, carried: Variant = null) -> Dictionary:
	var point := _root.get_final_transform().affine_inverse() * pixel
	var spot := {"pixel": [pixel.x, pixel.y]}
	var control := _click_handler(_probes.hovered())
	var is_backdrop := control != null and _is_a_backdrop(control)
	var picked := _picked(point, carried)
	if control != null and not is_same(control, carried) and not (is_backdrop and picked):
		var local := _local_point(control, pixel)
		spot.merge({"node": _probes.nodes.describe(control), "is_backdrop": is_backdrop})
		spot["share"] = [local.x / maxf(control.size.x, 1.0), local.y / maxf(control.size.y, 1.0)]
		spot["value"] = control.value if control is Slider else null
	elif picked:
		spot["node"] = _probes.nodes.describe(picked["node"])
		spot["local"] = PtJsonData.position(picked["node"].to_local(picked["at"]))
	elif _root.get_camera_2d() != null:
		spot["local"] = PtJsonData.position(_root.get_canvas_transform().affine_inverse() * point)
	return spot


## Returns the nodes round the avatar: first those that it touches or faces, and then the nearest.
## Nodes without a collision shape are looked for only [param at_a_press], as that is slow.
func near(at_a_press: bool) -> Array:
	var avatar: Node = _probes.avatar().get("node")
	if avatar == null:
		return []
	var place: Variant = avatar.global_position
	var reach: float = REACH[typeof(place)]
	var parts := [avatar] + avatar.find_children("*", "", true, false)
	var found: Array = PtLocate.triggers_near(avatar, reach, MOST_HITS, true)
	var sensed := []
	for part: Node in parts:
		if (part is RayCast2D or part is RayCast3D) and part.is_colliding():
			sensed.append(part.get_collider())
		elif (part is Area2D or part is Area3D) and part.monitoring:
			sensed += part.get_overlapping_areas() + part.get_overlapping_bodies()
	var ranked := {}
	for collider: Object in found + sensed:
		if is_instance_valid(collider) and _is_an_object(collider) and not collider in parts:
			var touches: bool = collider in sensed or _overlaps(collider, avatar)
			var object := _object_of(collider, avatar)
			var distance: float = object.global_position.distance_to(place)
			ranked[object] = minf(ranked.get(object, INF), distance + (0.0 if touches else 4 * reach))
	var objects := ranked.keys()
	objects.sort_custom(func(a: Node, b: Node) -> bool: return ranked[a] < ranked[b])
	var has_physics := avatar is CollisionObject2D or avatar is CollisionObject3D
	if objects.is_empty() and (at_a_press or not has_physics):
		objects = _neighbours(avatar, reach * 2)
	return objects.slice(0, MOST_NEAR)


## Returns the Control that handles a click. A label on a button passes the click up to the button.
static func _click_handler(hovered: Control) -> Control:
	var control: Node = hovered
	while control is Control and control.mouse_filter != Control.MOUSE_FILTER_STOP:
		var listens: bool = control.gui_input.has_connections() or control.has_method("_gui_input")
		if control is BaseButton or listens:
			return control
		control = control.get_parent()
	return control if control is Control else hovered


func _is_a_backdrop(control: Control) -> bool:
	var area := (control.size * control.get_global_transform_with_canvas().get_scale()).abs()
	return area.x * area.y > _root.get_visible_rect().get_area() * BACKDROP


func _local_point(control: Control, pixel: Vector2) -> Vector2:
	var to_pixel := func(local: Vector2) -> Variant: return _probes.pixel_of(control, local)
	var corners := [Vector2.RIGHT, Vector2.DOWN, Vector2.ZERO].map(to_pixel)
	if null in corners:
		return control.size / 2
	var to_pixels := Transform2D(corners[0] - corners[2], corners[1] - corners[2], corners[2])
	return to_pixels.affine_inverse() * pixel if to_pixels.determinant() else control.size / 2


## Returns {"node", "at"} for what physics picking finds at a point of the root viewport, or {}.
func _picked(point: Vector2, carried: Variant) -> Dictionary:
	var query := PhysicsPointQueryParameters2D.new()
	query.position = _root.get_canvas_transform().affine_inverse() * point
	query.collide_with_areas = true
	var best := {}
	for hit: Dictionary in _root.world_2d.direct_space_state.intersect_point(query, MOST_HITS):
		var node: Object = hit["collider"]
		if node is CollisionObject2D and node.input_pickable and node.is_visible_in_tree():
			var away: float = node.global_position.distance_to(query.position)
			if not is_same(node, carried) and away < best.get("away", INF):
				best = {"node": node, "at": query.position, "away": away}
	var camera := _root.get_camera_3d()
	if best or camera == null:
		return best
	var from := camera.project_ray_origin(point)
	var to := from + camera.project_ray_normal(point) * FARTHEST_PICK
	var ray := PhysicsRayQueryParameters3D.create(from, to)
	ray.collide_with_areas = true
	var found := camera.get_world_3d().direct_space_state.intersect_ray(ray)
	# Scenery is ignored, since it lies behind every click, even a click on an inventory.
	var is_an_object: bool = found and _is_an_object(found["collider"])
	return {"node": found["collider"], "at": found["position"]} if is_an_object else {}


static func _is_an_object(collider: Object) -> bool:
	var is_an_area := collider is Area2D or collider is Area3D
	var is_a_body := collider is PhysicsBody2D or collider is PhysicsBody3D
	return is_an_area or (is_a_body and _is_scripted_or_a_scene(collider))


static func _overlaps(collider: Node, avatar: Node) -> bool:
	var is_a_body := avatar is PhysicsBody2D or avatar is PhysicsBody3D
	var listens: bool = collider.get("monitoring") == true
	return is_a_body and listens and collider.overlaps_body(avatar)


## Returns the object that a collider stands for. An area is often just its parent's reach.
static func _object_of(collider: Node, avatar: Node) -> Node:
	var parent := collider.get_parent()
	var is_placed := parent is Node2D or parent is Node3D
	var is_a_whole := _is_scripted_or_a_scene(parent)
	var is_an_area := collider is Area2D or collider is Area3D
	var is_a_part := is_an_area and is_placed and is_a_whole and not parent.is_ancestor_of(avatar)
	if not is_a_part or parent == collider.get_tree().current_scene:
		return collider
	var distance: float = parent.global_position.distance_to(collider.global_position)
	return parent if distance < 2 * REACH[typeof(collider.global_position)] else collider


## Returns nearby nodes, for a game that tests distance by script. Scripted nodes come first.
func _neighbours(avatar: Node, reach: float) -> Array:
	var away := {}
	_placed.assign(_placed.filter(is_instance_id_valid))
	for id: int in _placed:
		var node: Node = instance_from_id(id)
		if node.is_inside_tree() and (node is Node2D) == (avatar is Node2D):
			var distance: float = node.global_position.distance_to(avatar.global_position)
			if distance <= reach and _is_separate(node, avatar):
				away[node] = distance + (reach if node.get_script() == null else 0.0)
	var nodes := away.keys()
	nodes.sort_custom(func(a: Node, b: Node) -> bool: return away[a] < away[b])
	return nodes


## Returns whether a node is visible, unrelated to the avatar, and no part of another object.
static func _is_separate(node: Node, avatar: Node) -> bool:
	var parent := node.get_parent()
	var is_own := node == avatar or avatar.is_ancestor_of(node) or node.is_ancestor_of(avatar)
	var is_a_part: bool = _is_scripted_or_a_scene(parent) and not node.position
	return node.is_visible_in_tree() and not (is_own or is_a_part)


static func _is_scripted_or_a_scene(node: Node) -> bool:
	return node.get_script() != null or not node.scene_file_path.is_empty()


func _on_node_added(node: Node) -> void:
	var is_a_camera := node is Camera2D or node is Camera3D
	if (node is Node2D or node is Node3D) and _is_scripted_or_a_scene(node) and not is_a_camera:
		_placed.append(node.get_instance_id())
