extends RefCounted
## Decides whether a player can really see a node. The bot, recording and playback all use it.

const FAINTEST := 0.05


## Returns whether a node is drawn: not hidden, faded out, clipped away or outside the window.
static func shows(node: Node) -> bool:
	if node == null or not node.is_inside_tree() or node.is_queued_for_deletion():
		return false
	if not (node is CanvasItem or node is Node3D):
		return node.get("visible") != false
	if not is_opaque(node) or (is_a_label(node) and node.visible_characters == 0):
		return false
	return not node is Control or is_in_view(node)


## Returns whether a node is neither hidden nor faded out, wherever it lies.
static func is_opaque(node: Node) -> bool:
	if not node.is_visible_in_tree() or not node.get_window().visible:
		return false
	# A button's own alpha is ignored, because a transparent button is often laid over a picture.
	var alpha := opacity_of(node.get_parent() if node is BaseButton else node)
	return alpha * (node.self_modulate.a if is_a_label(node) else 1.0) >= FAINTEST


## Returns the alpha that a node gets from its own modulate and from those of its ancestors.
static func opacity_of(node: Node) -> float:
	var alpha := 1.0
	var item := node as CanvasItem
	while item != null:
		alpha *= item.modulate.a
		item = item.get_parent() as CanvasItem
	return alpha


## Returns whether part of a Control is in the window, and inside each Control that clips it.
static func is_in_view(control: Control) -> bool:
	var rect := rect_of(control)
	var above := control.get_parent()
	while above is CanvasItem:
		if above is Control and above.clip_contents:
			if not rect_of(above).intersection(rect).has_area():
				return false
		above = above.get_parent()
	if control is RichTextLabel and control.clip_contents and not rect.has_area():
		return false
	return is_in_the_window(control)


static func is_in_the_window(control: Control) -> bool:
	return control.get_viewport_rect().intersects(rect_of(control), true)


## Returns where a Control is drawn in its viewport.
static func rect_of(control: Control) -> Rect2:
	return control.get_global_transform_with_canvas() * Rect2(Vector2.ZERO, control.size)


static func is_a_label(node: Node) -> bool:
	return node is Label or node is RichTextLabel
