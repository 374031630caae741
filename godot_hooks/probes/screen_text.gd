extends RefCounted
## The words and buttons that a player can really see.
##
## Each is known by its role: its place in the scene file that it was made from. So a dialogue box
## that is made anew for each conversation keeps its role. That of a button begins with BUTTON.

const BUTTON := "*"
## Ends a text that is still being typed out.
const TYPING := "\u2026\u2026"
const FAINTEST := 0.05
const LONGEST_TEXT := 400
const MOST_OF_ONE_ROLE := 30

var _ours: Node
var _roles: Dictionary[int, String] = {}
var _digits := RegEx.create_from_string("\\d+")


## Nothing under [param ours] is part of the game.
func _init(tree: SceneTree, ours: Node) -> void:
	_ours = ours
	_add_all(tree.root)
	tree.node_added.connect(_add)


## Whether a node is drawn: not hidden, faded out, clipped away or outside the window.
static func shows(node: Node) -> bool:
	if not node.is_inside_tree() or node.is_queued_for_deletion():
		return false
	if not (node is CanvasItem or node is Node3D):
		return node.get("visible") != false
	if not node.is_visible_in_tree() or not node.get_window().visible:
		return false
	# An unseen button is often laid over a picture, which then stands for it.
	var alpha := 1.0
	var item: Node = node.get_parent() if node is BaseButton else node
	while item is CanvasItem:
		alpha *= item.modulate.a
		item = item.get_parent()
	if node is Label or node is RichTextLabel:
		alpha *= node.self_modulate.a * float(node.visible_characters != 0)
	return alpha >= FAINTEST and (not node is Control or _is_in_view(node))


## As a player reads them. A button with none of its own has those of the labels on it.
static func words_of(node: Node) -> String:
	var words := ""
	if node is RichTextLabel:
		words = node.get_parsed_text()
	elif node is LineEdit or node is TextEdit:
		words = node.atr(node.placeholder_text)
	elif node is Label or node is Button or node is LinkButton or node is Label3D:
		words = node.atr(node.text)
	if words.is_empty() and node is BaseButton:
		var labels := node.find_children("*", "Label", true, false)
		labels += node.find_children("*", "RichTextLabel", true, false)
		words = " ".join(labels.filter(shows).map(words_of))
	return words.strip_edges().left(LONGEST_TEXT)


## The labels with words and the buttons that show.
func nodes() -> Array[Node]:
	var shown: Array[Node] = []
	for id: int in _roles.keys():
		var node: Node = instance_from_id(id)
		if node == null or not node.is_inside_tree():
			_roles.erase(id)
		elif node.is_visible_in_tree() and shows(node) and (node is BaseButton or words_of(node)):
			shown.append(node)
	return shown


## The words of each role that shows. A disabled button is left out.
func look() -> Dictionary:
	var seen := {}
	for node: Node in nodes():
		if node.get("disabled") == true:
			continue
		var role := role_of(node)
		var is_typing: bool = (
			not node is BaseButton and node is Control and node.visible_ratio < 1.0
		)
		var words := words_of(node) + (TYPING if is_typing else "")
		if not seen.has(role):
			seen[role] = words
		elif seen[role].count("\n") < MOST_OF_ONE_ROLE:
			seen[role] += "\n" + words
	return seen


func role_of(node: Node) -> String:
	var id := node.get_instance_id()
	if _roles.get(id, "").is_empty():
		var top := node
		while top.scene_file_path.is_empty() and top.get_parent() != null:
			top = top.get_parent()
		# The engine numbers copies, and a game its lists.
		var path := _digits.sub(top.get_path_to(node), "", true)
		var file := top.scene_file_path.get_file().get_basename()
		_roles[id] = "%s%s:%s" % [BUTTON if _is_on_a_button(node) else "", file, path]
	return _roles[id]


## Equal for two looks that differ only in their numbers, as those of a clock do.
func gist_of(seen: Dictionary) -> int:
	return hash(_digits.sub(str(seen), "", true))


static func _is_in_view(control: Control) -> bool:
	var rect := _rect_of(control)
	var above := control.get_parent()
	while above is CanvasItem:
		if (
			above is Control
			and above.clip_contents
			and not _rect_of(above).intersection(rect).has_area()
		):
			return false
		above = above.get_parent()
	if control is RichTextLabel and control.clip_contents and not rect.has_area():
		return false
	return control.get_viewport_rect().intersects(rect, true)


static func _rect_of(control: Control) -> Rect2:
	return control.get_global_transform_with_canvas() * Rect2(Vector2.ZERO, control.size)


static func _is_on_a_button(node: Node) -> bool:
	while node is Control and not node is BaseButton:
		node = node.get_parent()
	return node is BaseButton


func _add_all(node: Node) -> void:
	_add(node)
	for child: Node in node.get_children(true):
		_add_all(child)


func _add(node: Node) -> void:
	var has_words := node is Label or node is RichTextLabel or node is Label3D
	if (has_words or node is BaseButton) and not _ours.is_ancestor_of(node):
		_roles[node.get_instance_id()] = ""
