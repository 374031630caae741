extends RefCounted
## Looks up the things, scenes and variables that a walkthrough names, with no help from an adapter.

const PtErrors := preload("../core/errors.gd")
const PtHeirs := preload("heirs.gd")
const PtJsonData := preload("../core/json_data.gd")
const PtPlaces := preload("../core/places.gd")
const PtStoryState := preload("story_state.gd")
const PtTargets := preload("targets.gd")
const PtVariables := preload("variables.gd")
const PtWorld := preload("world.gd")

const MOST_CANDIDATES := 60
const MOST_HOLDERS := 200
## How deep under the root a level may have been added by hand.
const LEVEL_DEPTH := 3

var _world: PtWorld
var _state: PtStoryState
var _variables: PtVariables
var _heirs: PtHeirs


func _init(world: PtWorld, state: PtStoryState, errors: PtErrors) -> void:
	_world = world
	_state = state
	_variables = PtVariables.new(errors, false)
	_heirs = PtHeirs.new(world.tree, state, _variables)


## The twin of Landmark in core/beats.py.
static func describe(node: Node) -> Dictionary:
	return {
		"id": PtPlaces.path_of(node),
		"kind": PtTargets.kind_of(node),
		"at": PtJsonData.position(PtPlaces.position_of(node)),
		"is_shown": PtPlaces.is_shown(node),
		"is_a_copy": node.owner == null and not node.scene_file_path.is_empty(),
	}


## Takes the twin of Lookup in core/beats.py, and gives that of Findings.
func look_up(asked: Dictionary) -> Dictionary:
	var found := {"values": {}, "shown": {}, "scenes": {}, "level": _world.level()}
	found["language"] = TranslationServer.get_locale()
	if asked["id"] or asked["kind"]:
		found["candidates"] = _candidates(asked).map(describe)
	for name: String in asked["values"]:
		var held := _holder_of(name)
		if held.has(name):
			found["values"][name] = held[name]
	for id: String in asked["nodes"]:
		var node := PtPlaces.node_at(_world.tree, id)
		if node != null:
			found["shown"][id] = PtPlaces.is_shown(node) and not node.is_queued_for_deletion()
	for scene: String in asked["scenes"]:
		var files := ["res://%s.tscn" % scene, "res://%s.scn" % scene]
		if scene == found["level"] or _holds(_world.tree.root, files, LEVEL_DEPTH):
			found["scenes"][scene] = true
		elif not "/" in scene or files.any(ResourceLoader.exists):
			found["scenes"][scene] = false
	found["heirs"] = {}
	for name: String in asked["heirs_of"]:
		if name and not found["values"].has(name) and not found["shown"].has(name):
			var is_a_value: bool = name in asked["values"]
			found["heirs"][name] = _heirs_of_a_value(name) if is_a_value else _heirs_of_a_node(name)
	return found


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


func _holder_of(name: String) -> Dictionary:
	var values := {}
	if name.begins_with("$"):
		var node := PtPlaces.node_at(_world.tree, name.substr(1).get_slice(".", 0))
		if node != null:
			read_into(values, node)
		return values
	return _state.read().get(name.get_slice(".", 0), values)


func _heirs_of_a_node(id: String) -> Dictionary:
	var shown := {}
	for node: Node in _heirs.of_a_node(id):
		shown[PtPlaces.path_of(node)] = PtPlaces.is_shown(node)
	return shown


## Null for what is not set, or runs on by itself.
func _heirs_of_a_value(missing: String) -> Dictionary:
	var values := {}
	var held := {}
	for name: String in _heirs.of_a_variable(missing):
		var holder := name.get_slice(".", 0)
		if not held.has(holder):
			held[holder] = _holder_of(name)
		var value: Variant = held[holder].get(name)
		var runs_on := _state.noise.has(name) or PtVariables.is_a_fraction(value)
		values[name] = null if runs_on else value
	return values


func _holds(node: Node, files: Array, depth: int) -> bool:
	if node.scene_file_path in files:
		return PtPlaces.is_shown(node)
	return depth > 0 and node.get_children().any(_holds.bind(files, depth - 1))


## The node with that id, or else those of its name or kind, the nearest to its old place first.
func _candidates(asked: Dictionary) -> Array:
	var named := PtPlaces.node_at(_world.tree, asked["id"])
	if named != null:
		return [named]
	var name: String = asked["id"].get_file()
	var alike := _world.tree.root.find_children("*", "", true, false).filter(
		func(node: Node) -> bool:
			var is_alike: bool = node.name == name or PtTargets.kind_of(node) == asked["kind"]
			return is_alike and PtPlaces.is_shown(node) and PtPlaces.position_of(node) != null
	)
	var place: Variant = PtPlaces.from_array(asked["at"])
	var distance := func(node: Node) -> float:
		var own: Variant = PtPlaces.position_of(node)
		return own.distance_to(place) if typeof(own) == typeof(place) else INF
	alike.sort_custom(func(a: Node, b: Node) -> bool: return distance.call(a) < distance.call(b))
	return alike.slice(0, MOST_CANDIDATES)
