extends RefCounted
## Keeps track of the objects in the world that react to the pointer, without searching the tree.

const PtLocate := preload("../core/locate.gd")

const SIGNALS: Array[String] = ["input_event", "mouse_entered"]
const CONTROL_SIGNALS: Array[String] = ["gui_input", "mouse_entered"]
const METHODS: Array[String] = ["_input_event", "_mouse_enter"]
const MOST_DROP_ZONES := 12

var _root: Window
var _added: Array = []
var _known: Array = []


func _init(tree: SceneTree) -> void:
	_root = tree.root
	tree.node_added.connect(_notice)


## Returns the clickable objects that are visible and enabled.
func all() -> Array:
	return _listeners().filter(_is_enabled)


## Returns the part of a node that takes clicks, which may be the node itself, or null.
func part_of(whole: Node) -> Node:
	if whole is Control:
		return whole
	var listeners := _listeners()
	if listeners.has(whole) and _is_enabled(whole):
		return whole
	for part: Variant in listeners:
		if is_instance_valid(part) and whole.is_ancestor_of(part) and _is_enabled(part):
			return part
	return whole.find_children("*", "Control", true, false).filter(_is_a_hotspot).pop_front()


## Returns where something might be dropped: Controls that take a drop, and areas that are not part
## of a clickable object.
func drop_zones() -> Array:
	var clickables := all()
	var is_a_zone := func(node: Node) -> bool:
		if node is Area2D:
			return not clickables.any(PtLocate.are_related.bind(node))
		return node.has_method("_can_drop_data")
	var zones := _root.find_children("*", "Control", true, false)
	zones += _root.find_children("*", "Area2D", true, false)
	return zones.filter(is_a_zone).filter(PtLocate.is_shown).slice(0, MOST_DROP_ZONES)


## Returns whether a Control under a Node2D takes clicks in place of an area, as is common.
func _is_a_hotspot(control: Control) -> bool:
	var is_in_the_world := control.get_parent() is Node2D and control.is_visible_in_tree()
	var is_heard := CONTROL_SIGNALS.any(control.has_connections) or control.has_method("_gui_input")
	return is_in_the_world and (is_heard or control is BaseButton)


func _notice(node: Node) -> void:
	if node is CollisionObject2D or node is CollisionObject3D or node is TouchScreenButton:
		_added.append(node)


## Returns the nodes that listen to the pointer, enabled or not. Some may have been freed.
func _listeners() -> Array:
	if not _added.is_empty():
		# New nodes are checked here and not when they are added, so that their signals are connected.
		_known = _known.filter(PtLocate.is_there)
		for node: Node in _added.filter(_listens):
			if not _known.has(node):
				_known.append(node)
		_added.clear()
	return _known


func _listens(node: Variant) -> bool:
	if not PtLocate.is_there(node):
		return false
	if node is TouchScreenButton:
		return node.has_connections("pressed") or node.has_connections("released")
	return SIGNALS.any(node.has_connections) or (node.get_script() and METHODS.any(node.has_method))


func _is_enabled(node: Variant) -> bool:
	if not PtLocate.is_shown(node) or not node.can_process():
		return false
	return node.get("input_pickable") != false and node.get("input_ray_pickable") != false
