extends RefCounted
## Looks up the nodes and variables that a walkthrough names, with no help from an adapter.

const PtJsonData := preload("../core/json_data.gd")
const PtPlaces := preload("../core/places.gd")
const PtTargets := preload("targets.gd")
const PtWorld := preload("world.gd")

const MOST_CANDIDATES := 60

var _world: PtWorld


func _init(world: PtWorld) -> void:
	_world = world


## The twin of Landmark in model/lookups.py.
static func describe(node: Node) -> Dictionary:
	return {
		"id": PtPlaces.path_of(node),
		"kind": PtTargets.kind_of(node),
		"at": PtJsonData.position(PtPlaces.position_of(node)),
		"is_shown": PtPlaces.is_shown(node),
	}


## Takes the twin of Lookup in model/lookups.py, and gives that of Findings.
func look_up(asked: Dictionary) -> Dictionary:
	var found := {"level": _world.level(), "language": TranslationServer.get_locale()}
	found["is_translated"] = not TranslationServer.get_loaded_locales().is_empty()
	if asked["id"] or asked["kind"]:
		found["candidates"] = _candidates(asked).map(describe)
	return found


## The "value" of a variable such as "Bag.items[key]", and whether the game has "declared" it.
func variable(name: String) -> Dictionary:
	var holder := name.get_slice(".", 0)
	var member := name.get_slice(".", 1).get_slice("[", 0)
	var node := _keeper_named(holder)
	var values := {}
	if node == null:
		values = _world.addons.variables(_world.variables).get(holder, {})
	elif member in _world.variables.names_in(node):
		_read_along(node, holder, name, values)
		if "[" in name:
			return {"value": values.get(name), "declared": true}
	return {"value": values.get(name), "declared": values.has(name)}


## A check looks many times a second, so of each object on the way only the named member is read.
func _read_along(holder: Variant, path: String, name: String, values: Dictionary) -> void:
	for member: String in name.get_slice("[", 0).split(".").slice(1):
		if not (is_instance_valid(holder) and member in _world.variables.names_in(holder)):
			return
		holder = holder.get(member)
		path += "." + member
	_world.variables.read_value(holder, path, values)


## A node in the level is named as "$path".
func _keeper_named(name: String) -> Node:
	if name.begins_with("$"):
		return PtPlaces.node_at(_world.tree, name.substr(1))
	for keeper: Array in _world.keepers(name.get_slice("/", 0)):
		if keeper[0] == name:
			return keeper[1]
	return null


## The node with that id, or else those of its name or kind, the nearest to its old place first.
func _candidates(asked: Dictionary) -> Array:
	var named := PtPlaces.node_at(_world.tree, asked["id"])
	if named != null:
		return [named]
	var name: String = asked["id"].get_file()
	var alike := _world.tree.root.find_children("*", "", true, false).filter(
		func(node: Node) -> bool:
			var is_alike: bool = node.name == name or PtTargets.kind_of(node) == asked["kind"]
			var may_count: bool = node.name == name or PtPlaces.is_shown(node)
			return is_alike and may_count and PtPlaces.position_of(node) != null
	)
	var place: Variant = PtPlaces.from_array(asked["at"])
	var distance := func(node: Node) -> float:
		var own: Variant = PtPlaces.position_of(node)
		return own.distance_to(place) if typeof(own) == typeof(place) else INF
	alike.sort_custom(func(a: Node, b: Node) -> bool: return distance.call(a) < distance.call(b))
	return alike.slice(0, MOST_CANDIDATES)
