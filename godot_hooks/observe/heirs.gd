extends RefCounted
## Lists what a variable or node may have become, once the game has none of that name.

const PtPlaces := preload("../core/places.gd")
const PtStoryState := preload("story_state.gd")
const PtVariables := preload("variables.gd")

const MOST := 200

var _tree: SceneTree
var _state: PtStoryState
var _variables: PtVariables


func _init(tree: SceneTree, state: PtStoryState, variables: PtVariables) -> void:
	_tree = tree
	_state = state
	_variables = variables


## The names that differ in the one part that is missing: its holder, the variable or a field.
## There are none if all are there, as when only a key has not been set.
func of_a_variable(name: String) -> Array:
	var path := name.get_slice("[", 0)
	var parts := path.split(".")
	var key := name.substr(path.length())
	var holder: Variant = _holder_called(parts[0])
	if holder == null and not _state.read().has(parts[0]):
		return _each_in_place(_holders_of(path.get_slice(".", 1)), parts, 0, key)
	for index: int in range(1, parts.size()):
		if not is_instance_valid(holder):
			break
		var declared := _variables.names_in(holder)
		if not parts[index] in declared:
			return _each_in_place(declared, parts, index, key)
		holder = holder.get(parts[index])
	return []


## The nodes of its name. One such as "Label" tells nothing, so a parent's name must agree too.
func of_a_node(id: String) -> Array:
	var given := Array(id.split("/")).filter(_is_given).slice(-1)
	var is_alike := func(node: Node) -> bool:
		var path := PtPlaces.path_of(node)
		var names := Array(path.split("/"))
		return node.name == id.get_file() and not "@" in path and given.all(names.has)
	return _tree.root.find_children(id.get_file(), "", true, false).filter(is_alike).slice(0, MOST)


func _holder_called(name: String) -> Node:
	if name.begins_with("$"):
		return PtPlaces.node_at(_tree, name.substr(1))
	return _state.holders().get(name)


## Each is called what a recording would call it.
func _holders_of(variable: String) -> Array:
	var story := _state.holders()
	var names := []
	for node: Node in _tree.root.find_children("*", "", true, false):
		if variable in _variables.names_in(node):
			var in_the_story: Variant = story.find_key(node)
			names.append(in_the_story if in_the_story else "$" + PtPlaces.path_of(node))
	return names.filter(func(name: String) -> bool: return not "@" in name)


func _each_in_place(others: Array, parts: PackedStringArray, index: int, key: String) -> Array:
	var names := []
	var changed := parts.duplicate()
	for other: String in others.slice(0, MOST):
		changed[index] = other
		names.append(".".join(changed) + key)
	return names


func _is_given(name: String) -> bool:
	var is_a_class := ClassDB.class_exists(name) or ClassDB.class_exists(name.rstrip("0123456789"))
	return not name.is_empty() and not is_a_class
