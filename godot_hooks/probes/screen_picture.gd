extends Object
## Takes the lossless screenshot that a "looks like" check compares.

const PtProjection := preload("../observe/ui/projection.gd")


## Saves the screenshot to wanted["file"]. Returns the rectangles of each node in wanted["without"],
## as [left, top, right, bottom] in shares of the screen.
static func take(tree: SceneTree, wanted: Dictionary) -> Dictionary:
	RenderingServer.force_draw(false)
	var image := tree.root.get_texture().get_image()
	if image != null and not image.is_empty():
		image.save_png(wanted["file"])
	var projection := PtProjection.new(tree.root)
	var rectangles := {}
	for name: String in wanted["without"]:
		rectangles[name] = []
		for part: Node in _parts_of(tree, name):
			if _own_rect(part) != null:
				rectangles[name].append(_on_screen(part, projection))
	return rectangles


## Returns a node's local rectangle, or null if its size cannot be known.
static func _own_rect(node: Node) -> Variant:
	if node is Control:
		return Rect2(Vector2.ZERO, node.size)
	if node is AnimatedSprite2D and node.sprite_frames != null:
		var texture: Texture2D = node.sprite_frames.get_frame_texture(node.animation, node.frame)
		var size := texture.get_size() if texture != null else Vector2.ZERO
		return Rect2(node.offset - size / 2 * int(node.centered), size)
	return node.get_rect() if node is Sprite2D else null


## Returns each node whose path ends in this name, with all of its descendants.
static func _parts_of(tree: SceneTree, name: String) -> Array[Node]:
	var parts: Array[Node] = []
	for node: Node in tree.root.find_children(name.get_file(), "", true, false):
		if str(node.get_path()).ends_with("/" + name.trim_prefix("/")):
			parts += [node] as Array[Node] + node.find_children("*", "", true, false)
	return parts


static func _on_screen(item: CanvasItem, projection: PtProjection) -> Array:
	var viewport := item.get_viewport()
	var placed := viewport.get_canvas_transform().affine_inverse()
	var rect: Rect2 = placed * item.get_global_transform_with_canvas() * _own_rect(item)
	var screen := item.get_tree().root.get_visible_rect().size
	var sides := []
	for corner: Vector2 in [rect.position, rect.end]:
		var point: Variant = projection.of_place(corner, viewport)
		if point == null or not item.is_visible_in_tree():
			return [0, 0, 0, 0]
		sides += [point.x / screen.x, point.y / screen.y]
	return sides
