extends RefCounted
## Finds what a player might go to or use in a game that lists nothing: triggers, people and doors.
##
## It reports facts about each, once. What a thing is for is left to Python.

const PtEdges := preload("edges.gd")
const PtJsonData := preload("../core/json_data.gd")
const PtPlaces := preload("../core/places.gd")
const PtTargets := preload("targets.gd")
const PtWorld := preload("world.gd")

const MOST_THINGS := 300
## A scene with more nodes than this is a piece of the level, not one thing.
const LARGEST_THING := 80
## A scripted wall with more parts than this is scenery.
const LARGEST_PROP := 12

## The stage in which Python asked to be told of things that the adapter does not list.
var wanted_in_stage: Variant = null

var _world: PtWorld
var _targets: PtTargets
var _edges: PtEdges
## All that has been found in this area, by id. Some may have been freed since.
var _found: Dictionary[String, Variant] = {}
var _sightings: Array[Dictionary] = []
var _place: Array = []
var _node_count := -1


func _init(world: PtWorld, targets: PtTargets) -> void:
	_world = world
	_targets = targets
	_edges = PtEdges.new(world, targets)


## Searches in a new area, and [param thoroughly] also whenever nodes have come or gone.
func search(thoroughly: bool) -> void:
	var place := [_world.area(), _world.tree.current_scene]
	var count := _world.tree.get_node_count()
	if place == _place and not (thoroughly and count != _node_count):
		return
	if place != _place:
		_found = {}
	_place = place
	_node_count = count
	for id: String in _found.keys():
		if "@" in id and not is_instance_valid(_found[id]):
			_found.erase(id)
	var new: Array[Node] = []
	var by_pointer := _world.is_played_by_pointer()
	var nodes := _world.clickables.all()
	nodes = nodes if by_pointer else nodes.filter(_is_in_the_players_world).map(_whole)
	if _world.player != null and not (by_pointer and nodes):
		nodes = _candidates().map(_whole) + nodes
	for node: Node in nodes:
		var id := PtPlaces.path_of(node)
		if not PtPlaces.are_related(node, _world.player) and not is_same(_found.get(id), node):
			_found[id] = node
			new.append(node)
	_sightings.append_array(new.map(_sighting))


func _is_in_the_players_world(node: Node) -> bool:
	if _world.player == null or node.get_viewport() != _world.player.get_viewport():
		return false
	return (node is Node2D) == (_world.player is Node2D)


## The things that were found since the last call, each the twin of Sighting in core/facts.py.
func take_sightings() -> Array[Dictionary]:
	var taken := _sightings
	_sightings = []
	return taken


## The nearest of those that are here, less those whose ids are listed already.
func things(listed: Array) -> Array[Dictionary]:
	var things_here: Array[Dictionary] = []
	for id: String in present():
		var node: Node = _found[id]
		# The body or trigger of a listed thing is that thing again.
		var is_listed := listed.has(id) or listed.has(id.get_base_dir())
		var thing := {} if is_listed else _targets.describe(node)
		if not thing.is_empty() and not PtPlaces.are_related(node, _world.player):
			things_here.append(thing.merged({"discovered": true, "health": health_of(node)}))
	things_here.append_array(_edges.things())
	things_here.sort_custom(
		func(a: Dictionary, b: Dictionary) -> bool: return a.distance < b.distance
	)
	return things_here.slice(0, MOST_THINGS)


## The ids of those that can be seen now.
func present() -> Array:
	return _found.keys().filter(func(id: String) -> bool: return PtPlaces.is_shown(_found[id]))


## The ids of those that were built into this area, and cannot be seen now.
func gone() -> Array:
	var is_gone := func(id: String) -> bool: return not ("@" in id or PtPlaces.is_shown(_found[id]))
	return _found.keys().filter(is_gone)


## The node with this id, or null.
func find(id: String) -> Node:
	return _found[id] if is_instance_valid(_found.get(id)) else null


## The id of the thing that a node is part of, or "".
func holder_of(part: Node) -> String:
	var id := PtPlaces.path_of(part)
	while id.length() > 1 and not _found.has(id):
		id = id.get_base_dir()
	return id if _found.has(id) else ""


## What is left of its health, which a child node may keep, or null if it has none.
func health_of(node: Node) -> Variant:
	for holder: Node in [node] + node.get_children():
		for name: String in _world.lexicon.entries("health") if holder.get_script() != null else []:
			var value: Variant = holder.get(name)
			if value is int or (value is float and is_finite(value)):
				return value
	return null


## Its variables that name a scene, or that are called as if they should, with their values.
func destinations(node: Node) -> Dictionary:
	var found := {}
	var script: Script = node.get_script()
	for property: Dictionary in script.get_script_property_list() if script != null else []:
		if property["type"] == TYPE_STRING or property["class_name"] == &"PackedScene":
			if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
				var value: Variant = node.get(property["name"])
				var text: String = (
					value.resource_path if value is Resource else value if value else ""
				)
				if is_scene_file(text) or _world.lexicon.says("destination", property["name"]):
					found[property["name"]] = text
	return found


static func is_scene_file(text: String) -> bool:
	if text.begins_with("uid://") and ResourceUID.has_id(ResourceUID.text_to_id(text)):
		text = ResourceUID.ensure_path(text)
	return text.ends_with("scn")


func _candidates() -> Array[Node]:
	var flat := _world.player is Node2D
	var kind := "CollisionObject2D" if flat else "CollisionObject3D"
	var candidates := _world.tree.root.find_children("*", kind, true, false).filter(_responds)
	for other: Node in _world.player.get_parent().get_children():
		if other.is_class("Node2D" if flat else "Node3D") and _is_a_character(other):
			candidates.append(other)
	return candidates


## Whether it has a method such as interact().
func _can_be_used(node: Node) -> bool:
	return node.get_script() != null and _world.lexicon.entries("verb").any(node.has_method)


## The player or the level may look for an area or a person that has no script of its own.
func _responds(body: Node) -> bool:
	if not (body is PhysicsBody2D or body is PhysicsBody3D) or body.has_method("move_and_slide"):
		return true
	if _can_be_used(body) or _can_be_used(body.get_parent()):
		return true
	var has_a_script := func(part: Node) -> bool: return part.get_script() != null
	var is_scripted: bool = has_a_script.call(body) or body.get_children().any(has_a_script)
	return is_scripted and _whole(body).get_child_count() < LARGEST_PROP


## In a game without physics, the things to meet are the player's scripted siblings.
func _is_a_character(node: Node) -> bool:
	var bodiless := not (_world.player is CollisionObject2D or _world.player is CollisionObject3D)
	if node is Camera2D or node is Camera3D or node is TileMapLayer or node.get_script() == null:
		return false
	return bodiless or _can_be_used(node)


## The person, chest or door that a body or trigger is part of.
func _whole(part: Node) -> Node:
	var whole := part
	var parent := part.get_parent()
	var holds: bool = parent is PhysicsBody2D or parent is PhysicsBody3D
	if (holds or _can_be_used(parent)) and _is_one_thing(parent):
		whole = parent
	elif _is_one_thing(part.owner):
		whole = part.owner
	while _is_one_thing(whole.owner):
		whole = whole.owner
	# A trigger more than a second's walk from the middle of its scene is a place of its own.
	var apart: float = whole.global_position.distance_to(part.global_position)
	return whole if apart < _targets.speed else part


func _is_one_thing(node: Node) -> bool:
	if node == null or not node.is_class("Node2D" if _world.player is Node2D else "Node3D"):
		return false
	if node.is_ancestor_of(_world.player) or node.get_child_count() > LARGEST_THING:
		return false
	return node.find_children("*", "", true, false).size() <= LARGEST_THING


func _sighting(node: Node) -> Dictionary:
	var kind := PtTargets.kind_of(node)
	var script: Script = node.get_script()
	var folders := [node.scene_file_path, script.resource_path if script else ""]
	var holder := node.get_parent()
	var holder_id := PtPlaces.path_of(holder)
	var is_part: bool = _found.has(holder_id) and holder.global_position == node.global_position
	var triggers := node.get_children().filter(
		func(part: Node) -> bool: return part is Area2D or part is Area3D
	)
	var sighting := {
		"id": PtPlaces.path_of(node),
		"kind": kind,
		"is_made": kind != node.get_class(),
		"words": "%s %s" % [node.name, kind],
		"folders": " ".join(folders + node.get_groups()),
		"parts": triggers.map(PtJsonData.name_of),
		"has_health": health_of(node) != null,
		"walks": node is CharacterBody2D or node is CharacterBody3D,
		"part_of": holder_id if is_part else "",
	}
	return sighting.merged(_scenes_named_by(node))


func _scenes_named_by(node: Node) -> Dictionary:
	var scenes := {}
	var files := []
	var named := destinations(node)
	for variable: String in named:
		if is_scene_file(named[variable]):
			scenes[variable] = node.get(variable) is String
			files.append(named[variable])
	var current := _world.tree.current_scene
	var is_named_by_file: bool = (
		current != null and _place[0] == PtWorld.area_of(current.scene_file_path)
	)
	var is_known := is_named_by_file and files.size() == 1 and ResourceLoader.exists(files[0])
	return {"scenes": scenes, "leads_to": PtWorld.area_of(files[0]) if is_known else ""}
