extends Object
## Looks up the nodes and variables that a walkthrough names, without an adapter.

const PtJsonData := preload("../core/json_data.gd")
const PtLocate := preload("../core/locate.gd")
const PtTargets := preload("targets.gd")
const PtVariables := preload("variables.gd")
const PtWorld := preload("world.gd")

const MOST_CANDIDATES := 60
const MOST_LISTED := 5000

## Matches each ".member" and "[key]" of a variable's name.
static var _steps := RegEx.create_from_string("\\.([^.\\[]*)|\\[(.*?)\\]")


## Takes the fields of Lookup in model/lookups.py, and returns those of LookupResult.
static func look_up(world: PtWorld, asked: Dictionary) -> Dictionary:
	var found := {"level": world.level(), "language": TranslationServer.get_locale()}
	found["is_translated"] = not TranslationServer.get_loaded_locales().is_empty()
	if asked["id"] or asked["kind"]:
		found["candidates"] = _candidates(world.tree, asked).map(_describe)
	if asked["lists_names"]:
		var nodes := world.tree.root.find_children("*", "", true, false)
		var is_in_the_game := func(it: Node) -> bool: return not world.ours.is_ancestor_of(it)
		found["nodes"] = nodes.filter(is_in_the_game).slice(0, MOST_LISTED).map(PtLocate.path_of)
		found["actions"] = InputMap.get_actions()
	return found


## Returns the "value" of a variable such as "Bag.items[key]", and whether it is "declared".
static func variable(world: PtWorld, name: String) -> Dictionary:
	var owner_name := name.get_slice(".", 0)
	var holder: Variant = _node_named(world, owner_name)
	var values := {}
	if holder == null:
		values = world.addons.variables(world.variables).get(owner_name, {})
	elif name.get_slice(".", 1).get_slice("[", 0) in world.variables.names_in(holder):
		_read_named(world.variables, holder, name, values)
		if "[" in name:
			return {"value": values.get(name), "declared": true}
	return {"value": values.get(name), "declared": values.has(name)}


## Reads a variable of [param holder] into [param values]. A check runs many times a second, so of
## each object and array on the way, only the named member or element is read.
static func _read_named(
	variables: PtVariables, holder: Variant, name: String, values: Dictionary
) -> void:
	var path := name.get_slice(".", 0)
	for step: RegExMatch in _steps.search_all(name, path.length()):
		var member := step.get_string(1)
		var key := step.get_string(2)
		if member:
			var is_there: bool = is_instance_valid(holder) and member in variables.names_in(holder)
			holder = holder.get(member) if is_there else null
		elif typeof(holder) == TYPE_ARRAY and key.is_valid_int() and key.to_int() >= 0:
			holder = holder[key.to_int()] if key.to_int() < holder.size() else null
		else:
			break
		path += step.get_string()
	variables.read_value(holder, path, values)


## Returns the node that a variable's name begins with. A node in the level is named "$path".
static func _node_named(world: PtWorld, name: String) -> Node:
	if name.begins_with("$"):
		return PtLocate.node_at(world.tree, name.substr(1))
	# An autoload is the usual case, and is found without listing all state nodes.
	var child := world.tree.root.get_node_or_null(name)
	if child != null and child.name == name and child != world.ours and not world.addons.owns(child):
		return child
	for named: Array in world.state_nodes(name.get_slice("/", 0)):
		if named[0] == name:
			return named[1]
	return null


## Returns the node with the id, or else those of its name or kind, the nearest to "at" first.
static func _candidates(tree: SceneTree, asked: Dictionary) -> Array:
	var named := PtLocate.node_at(tree, asked["id"])
	if named != null:
		return [named]
	var is_alike := func(node: Node) -> bool:
		var is_a_copy: bool = PtTargets.kind_of(node) == asked["kind"] and PtLocate.is_shown(node)
		var has_its_name: bool = node.name == asked["id"].get_file()
		return (has_its_name or is_a_copy) and PtLocate.position_of(node) != null
	var alike := tree.root.find_children("*", "", true, false).filter(is_alike)
	var distance := PtLocate.distance.bind(PtLocate.from_array(asked["at"]))
	alike.sort_custom(func(a: Node, b: Node) -> bool: return distance.call(a) < distance.call(b))
	return alike.slice(0, MOST_CANDIDATES)


## Returns the fields of LocatedNode in model/lookups.py.
static func _describe(node: Node) -> Dictionary:
	return {
		"id": PtLocate.path_of(node),
		"kind": PtTargets.kind_of(node),
		"at": PtJsonData.position(PtLocate.position_of(node)),
		"is_shown": PtLocate.is_shown(node),
	}
