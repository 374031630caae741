extends RefCounted
## Keeps track of the Controls on screen that can be read or operated, without searching the tree.

const PtGameTime := preload("../../core/game_time.gd")
const PtHandlers := preload("handlers.gd")
const PtJsonData := preload("../../core/json_data.gd")
const PtPlaces := preload("../../core/places.gd")
const PtProjection := preload("projection.gd")
const PtVisibility := preload("visibility.gd")

const MOST_NEW_TEXTS := 8
## The share of the screen that makes a picture more than an icon or a portrait.
const LARGE := 0.1

## Visible buttons, fields, lists and popup menus, in the order in which they appeared.
var controls: Dictionary[Node, int] = {}
## Visible labels, each with the frame on which it appeared.
var labels: Dictionary[Node, int] = {}

var projection: PtProjection

## Visible bars and pictures.
var _graphics: Dictionary[Node, bool] = {}
var _ours: Node
var _arrivals: Array = []
var _known: Dictionary[String, bool] = {}
var _new_texts: Array[String] = []
var _tags := RegEx.create_from_string("\\[/?[a-z_]+(?:[= ][^\\]]*)?\\]")
var _digits := RegEx.create_from_string("\\d+")


func _init(tree: SceneTree, ours: Node) -> void:
	_ours = ours
	projection = PtProjection.new(tree.root)
	PtPlaces.follow_nodes(tree, _notice)


## Sorts out the nodes that were added. By now their signals are connected.
func refresh() -> void:
	for node: Node in _arrivals.filter(PtPlaces.is_there):
		var is_wanted := PtVisibility.is_a_label(node) or _is_operable(node) or _is_a_graphic(node)
		if is_wanted and not _ours.is_ancestor_of(node):
			var update := _update.bind(node)
			if not node.visibility_changed.is_connected(update):
				node.visibility_changed.connect(update)
				node.tree_exiting.connect(_forget.bind(node))
			_update(node)
	_arrivals.clear()


## Whether a person can get at it: it is visible, or lacks only scrolling or typing out to be so.
func shows(node: Node) -> bool:
	if node is Window:
		return true
	if not PtVisibility.is_opaque(node) or (node is BaseButton and _is_unseen(node)):
		return false
	if node.get("visible_characters") == 0 and PtVisibility.is_in_the_window(node):
		return true
	return PtVisibility.is_in_view(node) or scroller_of(node) != null or overflows(node)


## The ScrollContainer that a Control is in, or null.
func scroller_of(control: Control) -> ScrollContainer:
	var above := control.get_parent()
	while above is CanvasItem and not above is ScrollContainer:
		above = above.get_parent()
	return above as ScrollContainer


## Whether it is a button of a list that has grown past the edge of the window.
func overflows(control: Control) -> bool:
	var list := control.get_parent()
	var fits := PtVisibility.is_in_the_window
	if not (control is BaseButton and list is BoxContainer) or fits.call(control):
		return false
	return list.get_children().any(
		func(it: Node) -> bool: return it is BaseButton and it.visible and fits.call(it)
	)


## Whether a button is unseen, and has this sibling of its own in the middle.
func lies_over(button: Control, face: Node) -> bool:
	if button.modulate.a > 0.0 or face.get_parent() != button.get_parent():
		return false
	var is_a_face := face is Label or face is Sprite2D or face is AnimatedSprite2D
	if not is_a_face or not face.visible or face.modulate.a < PtVisibility.FAINTEST:
		return false
	return button.get_global_rect().has_point(PtPlaces.position_of(face))


## The words on a label or button as a person reads them.
func text_of(control: Node) -> String:
	var text := ""
	if control is RichTextLabel:
		text = control.get_parsed_text()
	elif control.get("text") is String:
		text = _tags.sub(control.atr(control.text), "", true)
	return text.left(PtJsonData.LONGEST_TEXT).strip_edges()


## The labels whose words are really visible.
func readable_labels() -> Array:
	return labels.keys().filter(
		func(it: Node) -> bool: return not text_of(it).is_empty() and PtVisibility.shows(it)
	)


func texts() -> Array:
	return readable_labels().map(text_of)


## What each bar on screen shows, such as "Health 7/10". A blow in a fight may change nothing else.
func gauges() -> Array[String]:
	var found: Array[String] = []
	for bar: Node in _graphics:
		if bar is Range and PtVisibility.shows(bar):
			found.append("%s %d/%d" % [PtJsonData.name_of(bar), bar.value, bar.max_value])
	return found


## The name of the large picture that came on screen last, such as a close-up, or "".
func picture() -> String:
	var name := ""
	for rect: Control in _graphics:
		var least := rect.get_viewport_rect().get_area() * LARGE
		if rect is TextureRect and PtVisibility.rect_of(rect).get_area() > least and shows(rect):
			name = PtJsonData.name_of(rect)
	return name


## From now on, [method new_texts] gives the texts that were not on screen yet.
func forget_new_texts() -> void:
	_known.clear()
	new_texts()
	_new_texts = []


## The texts that have appeared. A counter or a clock says nothing new, so digits are not compared.
func new_texts() -> Array[String]:
	refresh()
	for text: String in texts():
		var words := _digits.sub(text, "", true)
		if not _known.has(words):
			_known[words] = true
			if not _new_texts.is_empty() and text.begins_with(_new_texts[-1]):
				_new_texts.pop_back()
			if _new_texts.size() < MOST_NEW_TEXTS:
				_new_texts.append(text)
	return _new_texts


## Where a point of a Control is in the root viewport, through any popups and sub-viewports.
func point_on(control: Control, local: Vector2) -> Vector2:
	var point: Variant = projection.of_control(control, local)
	return -Vector2.ONE if point == null else point


func _notice(node: Node) -> void:
	if node is Control or node is PopupMenu:
		_arrivals.append(node)


## A button that is faded out still counts if it lies over a word or a picture.
func _is_unseen(button: BaseButton) -> bool:
	if button.modulate.a >= PtVisibility.FAINTEST:
		return false
	var siblings := button.get_parent().get_children()
	return not siblings.any(func(it: Node) -> bool: return lies_over(button, it))


func _is_a_graphic(node: Node) -> bool:
	return node is ProgressBar or node is TextureProgressBar or node is TextureRect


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
		controls.get_or_add(node, PtGameTime.frame())
	if PtVisibility.is_a_label(node):
		labels.get_or_add(node, PtGameTime.frame())
	if _is_a_graphic(node):
		_graphics[node] = true


func _forget(node: Node) -> void:
	controls.erase(node)
	labels.erase(node)
	_graphics.erase(node)
