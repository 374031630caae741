extends RefCounted
## Finds the objects that a player might go to or use: triggers, characters and doors.
##
## It reports facts about each object once. Python decides what the object is for.

const PtEdges := preload("edges.gd")
const PtJsonData := preload("../core/json_data.gd")
const PtLocate := preload("../core/locate.gd")
const PtTargets := preload("targets.gd")
const PtWorld := preload("world.gd")

const MOST_OBJECTS := 300
## A scene with more nodes than this is a piece of the level, not one object.
const LARGEST_OBJECT := 80
## A scripted wall with more parts than this is scenery.
const LARGEST_PROP := 12

## The stage in which Python asked for the objects that the adapter does not list.
var wanted_in_stage: Variant = null

var _world: PtWorld
var _targets: PtTargets
var _edges: PtEdges
## Every object that has been found in this area, by id. Some may have been freed since.
var _found: Dictionary[String, Variant] = {}
var _found_nodes: Array[Dictionary] = []
var _location: Array = []
var _node_count := -1


func _init(world: PtWorld, targets: PtTargets) -> void:
	_world = world
	_targets = targets
	_edges = PtEdges.new(world, targets)


## Searches in a new area, and [param thoroughly] also whenever nodes have come or gone.
func search(thoroughly: bool) -> void:
	var place := [_world.area(), _world.tree.current_scene]
	var count := _world.tree.get_node_count()
	if place == _location and not (thoroughly and count != _node_count):
		return
	if place != _location:
		_found = {}
	_location = place
	_node_count = count
	for id: String in _found.keys():
		if "@" in id and not is_instance_valid(_found[id]):
			_found.erase(id)
	var new: Array[Node] = []
	var by_pointer := _world.is_played_by_pointer()
	var nodes := _world.clickables.all()
	nodes = nodes if by_pointer else nodes.filter(_is_in_the_players_world).map(_object_of)
	if _world.player != null and not (by_pointer and nodes):
		nodes = _candidates().map(_object_of) + nodes
	for node: Node in nodes:
		var id := PtLocate.path_of(node)
		if not PtLocate.are_related(node, _world.player) and not is_same(_found.get(id), node):
			_found[id] = node
			new.append(node)
	_found_nodes.append_array(new.map(_describe_found))


func _is_in_the_players_world(node: Node) -> bool:
	if _world.player == null or node.get_viewport() != _world.player.get_viewport():
		return false
	return (node is Node2D) == (_world.player is Node2D)


## Returns the objects found since the last call, each as FoundNode in core/facts.py.
func take_found_nodes() -> Array[Dictionary]:
	var taken := _found_nodes
	_found_nodes = []
	return taken


## Describes the nearest visible objects, except those whose ids are in [param listed].
func things(listed: Array) -> Array[Dictionary]:
	var objects: Array[Dictionary] = []
	for id: String in present():
		var node: Node = _found[id]
		# The body or trigger of a listed object is not a second object.
		var is_listed := listed.has(id) or listed.has(id.get_base_dir())
		var thing := {} if is_listed else _targets.describe(node)
		if not thing.is_empty() and not PtLocate.are_related(node, _world.player):
			objects.append(thing.merged({"discovered": true, "health": health_of(node)}))
	objects.append_array(_edges.things())
	objects.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a.distance < b.distance)
	return objects.slice(0, MOST_OBJECTS)


## Returns the ids of the objects that are visible now.
func present() -> Array:
	return _found.keys().filter(func(id: String) -> bool: return PtLocate.is_shown(_found[id]))


## Returns the ids of the objects that were built into this area and are not visible now.
func gone() -> Array:
	var is_gone := func(id: String) -> bool: return not ("@" in id or PtLocate.is_shown(_found[id]))
	return _found.keys().filter(is_gone)


## Returns the object with this id, or null.
func find(id: String) -> Node:
	return _found[id] if is_instance_valid(_found.get(id)) else null


## Returns the id of the object that a node is part of, or "".
func holder_of(part: Node) -> String:
	var id := PtLocate.path_of(part)
	while id.length() > 1 and not _found.has(id):
		id = id.get_base_dir()
	return id if _found.has(id) else ""


## Returns an object's health, which a child node may store, or null if it has none.
func health_of(node: Node) -> Variant:
	for holder: Node in [node] + node.get_children():
		for name: String in _world.lexicon.entries("health") if holder.get_script() != null else []:
			var value: Variant = holder.get(name)
			if value is int or (value is float and is_finite(value)):
				return value
	return null


## Returns a node's variables that name a scene, or whose names suggest that they should.
func destinations(node: Node) -> Dictionary:
	var found := {}
	var script: Script = node.get_script()
	for property: Dictionary in script.get_script_property_list() if script != null else []:
		if property["type"] == TYPE_STRING or property["class_name"] == &"PackedScene":
			if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
				var value: Variant = node.get(property["name"])
				var text: String = value.resource_path if value is Resource else value if value else ""
				if is_scene_file(text) or _world.lexicon.says("destination", property["name"]):
					found[property["name"]] = text
	return found


static func is_scene_file(text: String) -> bool:
	if text.begins_with("uid://") and ResourceUID.has_id(ResourceUID.text_to_id(text)):
		text = ResourceUID.ensure_path(text)
	return text.ends_with("scn")


func _candidates() -> Array[Node]:
	var is_2d := _world.player is Node2D
	var kind := "CollisionObject2D" if is_2d else "CollisionObject3D"
	var candidates := _world.tree.root.find_children("*", kind, true, false).filter(_responds)
	for other: Node in _world.player.get_parent().get_children():
		if other.is_class("Node2D" if is_2d else "Node3D") and _is_a_character(other):
			candidates.append(other)
	return candidates


## Returns whether a node has a method such as interact().
func _can_be_used(node: Node) -> bool:
	return node.get_script() != null and _world.lexicon.entries("verb").any(node.has_method)


## Returns whether a body may react. An area or a character needs no script of its own for that.
func _responds(body: Node) -> bool:
	if not (body is PhysicsBody2D or body is PhysicsBody3D) or body.has_method("move_and_slide"):
		return true
	if _can_be_used(body) or _can_be_used(body.get_parent()):
		return true
	var has_a_script := func(part: Node) -> bool: return part.get_script() != null
	var is_scripted: bool = has_a_script.call(body) or body.get_children().any(has_a_script)
	return is_scripted and _object_of(body).get_child_count() < LARGEST_PROP


## Returns whether a sibling of the player is a character. Without physics, any scripted one is.
func _is_a_character(node: Node) -> bool:
	var bodiless := not (_world.player is CollisionObject2D or _world.player is CollisionObject3D)
	if node is Camera2D or node is Camera3D or node is TileMapLayer or node.get_script() == null:
		return false
	return bodiless or _can_be_used(node)


## Returns the character, chest or door that a body or trigger is part of.
func _object_of(part: Node) -> Node:
	var whole := part
	var parent := part.get_parent()
	var is_in_a_body: bool = parent is PhysicsBody2D or parent is PhysicsBody3D
	if (is_in_a_body or _can_be_used(parent)) and _is_one_object(parent):
		whole = parent
	elif _is_one_object(part.owner):
		whole = part.owner
	while _is_one_object(whole.owner):
		whole = whole.owner
	# A trigger more than a second's walk from its scene's origin is an object of its own.
	var apart: float = whole.global_position.distance_to(part.global_position)
	return whole if apart < _targets.speed else part


func _is_one_object(node: Node) -> bool:
	if node == null or not node.is_class("Node2D" if _world.player is Node2D else "Node3D"):
		return false
	if node.is_ancestor_of(_world.player) or node.get_child_count() > LARGEST_OBJECT:
		return false
	return node.find_children("*", "", true, false).size() <= LARGEST_OBJECT


func _describe_found(node: Node) -> Dictionary:
	var kind := PtTargets.kind_of(node)
	var script: Script = node.get_script()
	var folders := [node.scene_file_path, script.resource_path if script else ""]
	var holder := node.get_parent()
	var holder_id := PtLocate.path_of(holder)
	var is_part: bool = _found.has(holder_id) and holder.global_position == node.global_position
	var is_an_area := func(part: Node) -> bool: return part is Area2D or part is Area3D
	var described := {
		"id": PtLocate.path_of(node),
		"kind": kind,
		"is_made": kind != node.get_class(),
		"words": "%s %s" % [node.name, kind],
		"folders": " ".join(folders + node.get_groups()),
		"parts": node.get_children().filter(is_an_area).map(PtJsonData.name_of),
		"has_health": health_of(node) != null,
		"walks": node is CharacterBody2D or node is CharacterBody3D,
		"part_of": holder_id if is_part else "",
	}
	return described.merged(_scenes_named_by(node))


func _scenes_named_by(node: Node) -> Dictionary:
	var scenes := {}
	var files := []
	var named := destinations(node)
	for variable: String in named:
		if is_scene_file(named[variable]):
			scenes[variable] = node.get(variable) is String
			files.append(named[variable])
	var current := _world.tree.current_scene
	var is_named_by_file: bool = current and _location[0] == PtWorld.area_of(current.scene_file_path)
	var is_known := is_named_by_file and files.size() == 1 and ResourceLoader.exists(files[0])
	return {"scenes": scenes, "leads_to": PtWorld.area_of(files[0]) if is_known else ""}
