extends RefCounted
## Keeps track of the Controls on screen that can be read or operated, without searching the tree.

const PtHandlers := preload("handlers.gd")
const PtJsonData := preload("../../core/json_data.gd")
const PtPlaces := preload("../../core/places.gd")
const PtProjection := preload("projection.gd")

const FAINTEST := 0.05
const MOST_HEARD := 8
## The share of the screen that makes a picture more than an icon or a portrait.
const LARGE := 0.1

## Visible buttons, fields, lists and popup menus, in the order in which they appeared.
var controls: Dictionary[Node, int] = {}
## Visible labels, each with the frame on which it appeared.
var labels: Dictionary[Node, int] = {}

var projection: PtProjection

var _gauges: Dictionary[Node, bool] = {}
var _pictures: Dictionary[Node, bool] = {}
var _ours: Node
var _arrivals: Array = []
var _known: Dictionary[String, bool] = {}
var _heard: Array[String] = []
var _tags := RegEx.create_from_string("\\[/?[a-z_]+(?:[= ][^\\]]*)?\\]")
var _digits := RegEx.create_from_string("\\d+")


func _init(tree: SceneTree, ours: Node) -> void:
	_ours = ours
	projection = PtProjection.new(tree.root)
	PtPlaces.follow_nodes(tree, _notice)


## Sorts out the nodes that were added. By now their signals are connected.
func refresh() -> void:
	if _arrivals.is_empty():
		return
	for node: Variant in _arrivals:
		if not is_instance_valid(node) or not node.is_inside_tree() or _ours.is_ancestor_of(node):
			continue
		var is_read := node is Label or node is RichTextLabel or node is TextureRect
		if is_read or _is_operable(node) or _is_gauge(node):
			var update := _update.bind(node)
			if not node.visibility_changed.is_connected(update):
				node.visibility_changed.connect(update)
				node.tree_exiting.connect(_forget.bind(node))
			_update(node)
	_arrivals.clear()


## Whether a person could see it: not faded out, and not parked outside the window.
func shows(node: Node) -> bool:
	if node is Window:
		return true
	var control: Control = node
	var alpha := 1.0
	var scrolls := false
	# An unseen button is often laid over a word or a picture, which then stands for it.
	if node is BaseButton and node.modulate.a == 0.0:
		node = node.get_parent() if _has_a_face(control) else node
	while node is CanvasItem:
		alpha *= node.modulate.a
		scrolls = scrolls or node is ScrollContainer
		node = node.get_parent()
	var window := control.get_window()
	if alpha < FAINTEST or not window.visible:
		return false
	return scrolls or _is_in_the_window(control) or overflows(control)


## Whether it is a button of a list that has grown past the edge of the window.
func overflows(control: Control) -> bool:
	var list := control.get_parent()
	if not (control is BaseButton and list is BoxContainer) or _is_in_the_window(control):
		return false
	return list.get_children().any(
		func(it: Node) -> bool: return it is BaseButton and it.visible and _is_in_the_window(it)
	)


## Whether a button is unseen, and has this sibling of its own in the middle.
func lies_over(button: Control, face: Node) -> bool:
	if button.modulate.a > 0.0 or face.get_parent() != button.get_parent():
		return false
	var is_a_face := face is Label or face is Sprite2D or face is AnimatedSprite2D
	if not is_a_face or not face.visible or face.modulate.a < FAINTEST:
		return false
	return button.get_global_rect().has_point(PtPlaces.position_of(face))


func _is_in_the_window(control: Control) -> bool:
	var rect := control.get_global_transform_with_canvas() * Rect2(Vector2.ZERO, control.size)
	return control.get_viewport_rect().intersects(rect, true)


func _has_a_face(button: Control) -> bool:
	return button.get_parent().get_children().any(
		func(it: Node) -> bool: return lies_over(button, it)
	)


## The words on a label or button as a person reads them.
func text_of(control: Node) -> String:
	var text := ""
	if control is RichTextLabel:
		text = control.get_parsed_text()
	elif control.get("text") is String:
		text = _tags.sub(control.atr(control.text), "", true)
	return text.left(PtJsonData.LONGEST_TEXT).strip_edges()


func texts() -> Array[String]:
	var found: Array[String] = []
	for label: Node in labels:
		var text := text_of(label)
		if not text.is_empty() and shows(label):
			found.append(text)
	return found


## What each bar on screen shows, such as "Health 7/10". A blow in a fight may change nothing else.
func gauges() -> Array[String]:
	var found: Array[String] = []
	for bar: Node in _gauges:
		if shows(bar):
			found.append("%s %d/%d" % [PtJsonData.name_of(bar), bar.value, bar.max_value])
	return found


## The name of the large picture that came on screen last, such as a close-up, or "".
func picture() -> String:
	var name := ""
	for rect: Control in _pictures:
		var area := (rect.size * rect.get_global_transform_with_canvas().get_scale()).abs()
		if area.x * area.y > rect.get_viewport_rect().get_area() * LARGE and shows(rect):
			name = PtJsonData.name_of(rect)
	return name


## From now on, heard() gives the texts that were not on screen yet.
func start_listening() -> void:
	_known.clear()
	heard()
	_heard = []


## A counter or a clock says nothing new, so digits are not compared.
func heard() -> Array[String]:
	refresh()
	for text: String in texts():
		var words := _digits.sub(text, "", true)
		if not _known.has(words):
			_known[words] = true
			if not _heard.is_empty() and text.begins_with(_heard[-1]):
				_heard.pop_back()
			if _heard.size() < MOST_HEARD:
				_heard.append(text)
	return _heard


## Where a point of a Control is in the root viewport, through any popups and sub-viewports.
func point_on(control: Control, local: Vector2) -> Vector2:
	var point: Variant = projection.of_control(control, local)
	return -Vector2.ONE if point == null else point


func _notice(node: Node) -> void:
	if node is Control or node is PopupMenu:
		_arrivals.append(node)


func _is_gauge(node: Node) -> bool:
	return node is ProgressBar or node is TextureProgressBar


func _is_operable(node: Node) -> bool:
	if node is BaseButton or node is LineEdit or node is ItemList or node is PopupMenu:
		return true
	if node is TextEdit or node is TabBar:
		return true
	if node is Range or node is ScrollContainer or node.mouse_filter == Control.MOUSE_FILTER_IGNORE:
		return false
	# A Control that handles clicks itself is a button, unless it is a backdrop.
	return (
		_hears_clicks(node) and node.size.x * node.size.y < node.get_viewport_rect().get_area() / 5
	)


## The engine's own handlers, such as a RichTextLabel's, do not count.
func _hears_clicks(control: Control) -> bool:
	var handles := control.has_method("_gui_input") or control.has_method("_get_drag_data")
	if control.get_script() != null and handles:
		return true
	for connection: Dictionary in control.gui_input.get_connections():
		if PtHandlers.is_await(connection["callable"]):
			return true
		var listener: Object = connection["callable"].get_object()
		if listener is Script or (listener != null and listener.get_script() != null):
			return true
	return false


func _update(node: Node) -> void:
	var visible: bool = node.visible if node is Window else node.is_visible_in_tree()
	if not (visible and node.is_inside_tree()):
		_forget(node)
		return
	if _is_operable(node):
		controls.get_or_add(node, Engine.get_process_frames())
	if node is Label or node is RichTextLabel:
		labels.get_or_add(node, Engine.get_process_frames())
	if _is_gauge(node):
		_gauges[node] = true
	if node is TextureRect:
		_pictures[node] = true


func _forget(node: Node) -> void:
	controls.erase(node)
	labels.erase(node)
	_gauges.erase(node)
	_pictures.erase(node)
