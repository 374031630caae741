extends RefCounted
## Looks up the nodes and variables that a walkthrough names, with no help from an adapter.

const PtErrors := preload("../core/errors.gd")
const PtJsonData := preload("../core/json_data.gd")
const PtPlaces := preload("../core/places.gd")
const PtStoryState := preload("story_state.gd")
const PtTargets := preload("targets.gd")
const PtVariables := preload("variables.gd")
const PtWorld := preload("world.gd")

const MOST_CANDIDATES := 60
const MOST_HOLDERS := 200

var _world: PtWorld
var _state: PtStoryState
var _variables: PtVariables


func _init(world: PtWorld, state: PtStoryState, errors: PtErrors) -> void:
	_world = world
	_state = state
	_variables = PtVariables.new(errors, false)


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
	var node: Node = _state.holders().get(holder)
	if holder.begins_with("$"):
		node = PtPlaces.node_at(_world.tree, holder.substr(1))
	var values := {}
	if node == null:
		values = _state.of_addons(holder)
	elif member in _variables.names_in(node):
		_variables.read_value(node.get(member), "%s.%s" % [holder, member], values)
		if "[" in name:
			return {"value": values.get(name), "declared": true}
	return {"value": values.get(name), "declared": values.has(name)}


## Adds the variables of a node in the level, as "$path.variable".
func read_into(values: Dictionary, node: Node) -> void:
	_variables.read(node, "$" + PtPlaces.path_of(node), values)


## The flags of the scene's nodes; and where nothing walks about, their counts and words too.
func level_values() -> Dictionary:
	var values := _read_the_level()
	var kept := [TYPE_BOOL] if _world.player != null else [TYPE_BOOL, TYPE_INT, TYPE_STRING]
	for name: String in values.keys():
		if not typeof(values[name]) in kept or "@" in name:
			values.erase(name)
	return values


## Every whole number that the game keeps. What glides toward a value is seldom one.
func counts() -> Dictionary:
	var values := _state.values().merged(_read_the_level())
	for name: String in values.keys():
		var value: Variant = values[name]
		if "@" in name or not (value is int or (value is float and value == roundf(value))):
			values.erase(name)
	return values


func _read_the_level() -> Dictionary:
	var values := {}
	var scene := _world.tree.current_scene
	var nodes := (
		scene.find_children("*", "", true, false).filter(_may_keep_the_story) if scene else []
	)
	for node: Node in nodes.slice(0, MOST_HOLDERS):
		read_into(values, node)
	return values


func _may_keep_the_story(node: Node) -> bool:
	var script: Script = node.get_script()
	var is_the_games := script != null and not script.resource_path.begins_with("res://addons/")
	return (
		is_the_games
		and not (node is PhysicsBody2D or node is PhysicsBody3D)
		and not (_world.player != null and _world.player.is_ancestor_of(node))
	)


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
