extends RefCounted
## Finds what a player might go to or use in a game that lists nothing: triggers, people and doors.

const PtRig := preload("../rig.gd")

const MOST_THINGS := 300
const VERBS: Array[String] = ["interact", "_interact", "on_interact", "talk", "use", "activate"]
const TRIGGERS: Array[String] = ["body_entered", "area_entered", "input_event"]
const HEALTH: Array[String] = [
	"hp", "current_hp", "health", "current_health", "life", "hit_points", "hitpoints", "_health"
]
## A scene with more nodes than this is a piece of the level, not one thing.
const LARGEST_THING := 80

var _rig: PtRig
## Not typed by Node, as such a dictionary cannot be walked once one of its keys is freed.
var _nodes: Dictionary = {}
var _searched: Array = []
var _exit := RegEx.create_from_string("(?i)door|portal|exit|transition|warp|teleport|stairs")
var _leads := RegEx.create_from_string("(?i)level|scene|map|room|destination")
var _place := RegEx.create_from_string(
	"(?i)level|map|room|dest|next|target|connect|(^|_)to(_|$)|^_?(new_)?scene(_path|_file)?$"
)
var _harm := RegEx.create_from_string("(?i)kill|death|dead|hazard|spike|lava|damage|pit\\b")
var _foe := RegEx.create_from_string("(?i)enem|monster|hostile|boss|\\bmobs?\\b")


func _init(rig: PtRig) -> void:
	_rig = rig


## What copies of one thing have in common.
static func kind_of(node: Node) -> String:
	var script: Script = node.get_script()
	var file := node.scene_file_path
	if file.is_empty() and script != null:
		file = script.resource_path
	return node.get_class() if file.is_empty() else file.get_file().get_basename()


## What is left of its health, which a child node may keep, or null if it has none.
static func health_of(node: Node) -> Variant:
	for holder: Node in [node] + node.get_children():
		for name: String in HEALTH if holder.get_script() != null else []:
			var value: Variant = holder.get(name)
			if value is int or value is float:
				return value
	return null


## The nearest of them, less those whose ids are listed already.
func things(listed: Array) -> Array[Dictionary]:
	_search(_rig.tree.get_node_count())
	var found: Array[Dictionary] = []
	for node: Variant in _nodes:
		if _is_here(node) and not _related(node, _rig.player) and not _is_dying(node):
			var thing: Dictionary = _rig.senses.describe(node)
			if thing.is_empty() or listed.has(thing["id"]):
				continue
			# The body or trigger of a listed thing is that thing again.
			if not listed.has(thing["id"].get_base_dir()):
				found.append(thing.merged(_nodes[node]))
	found.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a.distance < b.distance)
	return found.slice(0, MOST_THINGS)


## Exits and hazards that the way to [param target] should keep out of.
func to_avoid(target: Variant) -> Array[Node]:
	var avoided: Array[Node] = []
	_search(-1)
	for node: Variant in _nodes:
		if _is_here(node) and (_nodes[node].has("to") or _nodes[node].has("avoid")):
			avoided.append(node)
	for thing: Variant in _rig.adapter.list("things"):
		if thing is Dictionary and (thing.has("to") or thing.get("avoid")):
			if _is_here(thing.get("node")) and not avoided.has(thing["node"]):
				avoided.append(thing["node"])
	if target is Node:
		avoided.assign(avoided.filter(func(it: Node) -> bool: return not _related(it, target)))
	return avoided


func is_exit(node: Node) -> bool:
	var named := _exit.search("%s %s" % [node.name, kind_of(node)]) != null
	var leads := destinations(node)
	# A tree's `log_scene` is what it drops.
	var travels := func(variable: String) -> bool:
		return _is_scene_file(leads[variable]) and _place.search(variable) != null
	return named or leads.keys().any(travels)


func may_slide_open(node: Node) -> bool:
	if not is_exit(node) or destinations(node).values().any(_is_scene_file):
		return false
	var sensors := node.find_children("*", "Area2D" if node is Node2D else "Area3D", true, false)
	return sensors.any(func(sensor: Node) -> bool: return sensor.has_connections("body_entered"))


## The variables of an exit that should name where it leads, with their values.
func destinations(node: Node) -> Dictionary:
	var found := {}
	for property: Dictionary in node.get_property_list():
		if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE and _leads.search(property["name"]):
			if property["type"] == TYPE_STRING or property["hint_string"] == "PackedScene":
				var value: Variant = node.get(property["name"])
				found[property["name"]] = value.resource_path if value is Resource else value
	return found


## Searches again in a new area, and also when [param node_count] is given and has changed.
func _search(node_count: int) -> void:
	var place := [_rig.senses.area(), _rig.tree.current_scene]
	if _searched.slice(0, 2) == place and node_count in [-1, _searched[2]]:
		return
	_searched = place + [_rig.tree.get_node_count()]
	_nodes = {}
	var player := _rig.player
	var flat := player is Node2D
	var root := _rig.tree.root
	var kind := "CollisionObject2D" if flat else "CollisionObject3D"
	var candidates := root.find_children("*", kind, true, false).filter(_responds)
	for other: Node in player.get_parent().get_children():
		if other.is_class("Node2D" if flat else "Node3D") and _is_pawn(other):
			candidates.append(other)
	for candidate: Node in candidates:
		var node := _whole(candidate)
		if not _related(node, player) and not _nodes.has(node):
			_nodes[node] = _traits(node)
	for node: Node in _nodes.keys():
		if _is_trimming(node):
			_nodes.erase(node)


## Whether it is a plain part of another thing at the same spot, such as the "!" over a head.
func _is_trimming(node: Node) -> bool:
	var holder := node.get_parent()
	var together: bool = _nodes.has(holder) and holder.global_position == node.global_position
	return together and _nodes[node].size() == 1


func _responds(body: Node) -> bool:
	if VERBS.any(body.has_method) or VERBS.any(body.get_parent().has_method):
		return true
	if body is Area2D or body is Area3D:
		return body.get_script() != null or TRIGGERS.any(body.has_connections)
	var fixed := body is StaticBody2D or body is StaticBody3D
	return body.get_script() != null and (not fixed or _whole(body).get_child_count() < 12)


## In a game without physics, the things to meet are the player's scripted siblings.
func _is_pawn(node: Node) -> bool:
	var bodiless := not (_rig.player is CollisionObject2D or _rig.player is CollisionObject3D)
	if node is Camera2D or node is Camera3D or node is TileMapLayer or node.get_script() == null:
		return false
	return bodiless or VERBS.any(node.has_method)


## The person, chest or door that a body or trigger is part of.
func _whole(part: Node) -> Node:
	var whole := part
	var parent := part.get_parent()
	var holds: bool = parent is PhysicsBody2D or parent is PhysicsBody3D
	if (holds or VERBS.any(parent.has_method)) and _is_one_thing(parent):
		whole = parent
	elif _is_one_thing(part.owner):
		whole = part.owner
	while _is_one_thing(whole.owner):
		whole = whole.owner
	# A trigger far from the middle of its scene is a place of its own.
	var apart: float = whole.global_position.distance_to(part.global_position)
	return whole if apart < _rig.walker.speed() else part


func _is_one_thing(node: Node) -> bool:
	if node == null or not node.is_class("Node2D" if _rig.player is Node2D else "Node3D"):
		return false
	if node.is_ancestor_of(_rig.player) or node.get_child_count() > LARGEST_THING:
		return false
	return node.find_children("*", "", true, false).size() <= LARGEST_THING


func _traits(node: Node) -> Dictionary:
	var traits := {"discovered": true}
	var kills := health_of(node) == null and node.get_children().any(_is_a_kill_zone)
	if kills or _harm.search("%s %s" % [node.name, kind_of(node)]) != null:
		traits["avoid"] = true
	elif is_exit(node):
		traits["to"] = _area_beyond(node)
	elif health_of(node) != null and _is_called_a_foe(node):
		traits["do"] = "fight"
	return traits


## Where an exit's own variables say that it leads, if areas are named after scene files.
func _area_beyond(exit: Node) -> String:
	var files := destinations(exit).values().filter(_is_scene_file)
	var current := _rig.tree.current_scene
	var here := _area_of(current.scene_file_path) if current != null else ""
	if files.size() != 1 or _rig.senses.area() != here:
		return ""
	return _area_of(files[0]) if ResourceLoader.exists(files[0]) else ""


func _area_of(file: String) -> String:
	return ResourceUID.ensure_path(file).trim_prefix("res://").get_basename()


func _is_a_kill_zone(part: Node) -> bool:
	return (part is Area2D or part is Area3D) and part.name.to_lower().begins_with("kill")


## Villagers may have health too.
func _is_called_a_foe(node: Node) -> bool:
	var script: Script = node.get_script()
	var names := [node.name, node.scene_file_path, script.resource_path if script else ""]
	return _foe.search(" ".join(names + node.get_groups())) != null


func _is_dying(node: Node) -> bool:
	return _nodes[node].get("do") == "fight" and health_of(node) != null and health_of(node) <= 0


func _is_scene_file(value: Variant) -> bool:
	return value is String and (value.ends_with("scn") or value.begins_with("uid://"))


func _related(one: Node, other: Node) -> bool:
	return one == other or one.is_ancestor_of(other) or other.is_ancestor_of(one)


func _is_here(node: Variant) -> bool:
	if not is_instance_valid(node) or not node is Node or not node.is_inside_tree():
		return false
	return (node is Node2D or node is Node3D) and node.is_visible_in_tree()
