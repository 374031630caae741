extends RefCounted
## Tells what has changed in the game since it was last asked, while somebody else plays.

const PtLandmarks := preload("landmarks.gd")
const PtPlaces := preload("../core/places.gd")
const PtSenses := preload("senses.gd")
const PtVariables := preload("variables.gd")

const MOST_NODES := 300
## A variable of a node in the level that changes more often than this tells no story.
const MOST_LOCAL_CHANGES := 24
const SEARCH_FRAMES := 30
const MOST_LISTED := 24

## The level's nodes whose variables are read.
var scripted: Array = []
var markers: Array = []
## The triggers that no query finds, since they are on no layer.
var unlayered: Array = []

var _senses: PtSenses
var _landmarks: PtLandmarks
var _reading := {}
var _level := ""
var _scene := 0
var _things: Dictionary[String, Dictionary] = {}
var _captions := []
var _screen := []
var _local: Dictionary[int, Dictionary] = {}
var _local_changes: Dictionary[String, int] = {}
var _aimed_at: Dictionary[String, Variant] = {}
var _node_count := -1
var _searched_at := 0
var _signature := []


func _init(senses: PtSenses) -> void:
	_senses = senses
	_landmarks = senses.landmarks


## Fields of the twin of Beat in core/beats.py. [param widely] reads the level's nodes too.
func take(widely: bool) -> Dictionary:
	var news := {}
	var changes := _senses.state.changes_since(_reading, false)
	_reading = _senses.state.read()
	var level := _senses.world.level()
	var current := _senses.world.tree.current_scene
	var scene := 0 if current == null else current.get_instance_id()
	var has_moved := level != _level or scene != _scene
	if level != _level and not level.is_empty():
		news["level"] = level
		_level = level
	_scene = scene
	_senses.discovery.search(widely)
	_compare_things(news, has_moved)
	if widely or has_moved:
		changes.merge(_local_differences(has_moved))
	for name: String in changes.keys():
		var now: Variant = changes[name][1]
		var glides: bool = changes[name].any(PtVariables.is_a_fraction)
		# What is on screen changes with the language.
		if glides or (now is String and now in _senses.screen.texts()):
			changes.erase(name)
	var signature := [_senses.mode(), _senses.menus.signature(), _senses.dialogue.read()]
	var screen := _look_at_the_screen() if widely or signature != _signature else _screen
	_signature = signature
	if screen != _screen:
		_screen = screen
		news["screen"] = str(screen).md5_text().left(8)
	return news.merged({"changes": changes} if changes else {})


## From now on it tells when these go, whether or not they were discovered.
func keep_an_eye_on(nodes: Array) -> void:
	for node: Node in nodes.filter(PtPlaces.is_shown):
		var id := PtPlaces.path_of(node)
		_aimed_at[id] = node
		_things.get_or_add(id, _landmarks.describe(node))


## Whether a thing is no longer where it was first seen.
func has_moved(thing: Node, farther_than: float) -> bool:
	var first: Dictionary = _things.get(PtPlaces.path_of(thing), {})
	var from: Variant = PtPlaces.from_array(first.get("at"))
	var to: Variant = PtPlaces.position_of(thing)
	return from != null and typeof(from) == typeof(to) and from.distance_to(to) > farther_than


func _look_at_the_screen() -> Array:
	var mode := _senses.mode()
	var options: Array = [] if mode == "world" else _senses.menus.observe(mode)["options"]
	options = options.filter(func(it: Dictionary) -> bool: return not it.get("hud"))
	var labels := options.map(func(it: Dictionary) -> Array: return [it["text"], it.get("name")])
	return [mode, labels, _senses.dialogue.read() if labels else {}, _senses.screen.picture()]


func _compare_things(news: Dictionary, has_moved: bool) -> void:
	var things: Dictionary[String, Dictionary] = {}
	var came := []
	var nodes := {} if has_moved else _aimed_at.duplicate()
	for id: String in _senses.discovery.present():
		nodes[id] = _senses.discovery.find(id)
	for id: String in nodes:
		var node: Variant = nodes[id]
		if not PtPlaces.is_shown(node):
			_aimed_at.erase(id)
			continue
		if has_moved or not _things.has(id):
			came.append(_landmarks.describe(node))
		things[id] = _things[id] if _things.has(id) and not has_moved else _landmarks.describe(node)
	if has_moved:
		_aimed_at.clear()
	var went := _things.keys().filter(func(id: String) -> bool: return not things.has(id))
	var screen := _senses.screen
	var captions := screen.labels.keys().filter(screen.shows).map(PtPlaces.path_of)
	var shown := captions.filter(func(id: String) -> bool: return not id in _captions)
	var hidden := _captions.filter(func(id: String) -> bool: return not id in captions)
	went = went.map(func(id: String) -> Dictionary: return _things[id])
	var lists := {"went": went, "came": came, "shown": shown, "hidden": hidden}
	for name: String in lists if not has_moved else {}:
		if lists[name]:
			news[name] = lists[name].slice(0, MOST_LISTED)
	_things = things
	_captions = captions


func _local_differences(has_moved: bool) -> Dictionary:
	var tree := _senses.world.tree
	var is_due := has_moved or Engine.get_process_frames() >= _searched_at + SEARCH_FRAMES
	if tree.get_node_count() != _node_count and is_due:
		_searched_at = Engine.get_process_frames()
		_node_count = tree.get_node_count()
		var nodes := tree.root.find_children("*", "", true, false)
		scripted = nodes.filter(_keeps_state)
		markers = nodes.filter(func(it: Node) -> bool: return it is Marker2D or it is Marker3D)
		unlayered = nodes.filter(_is_unlayered)
	var changed := {}
	var before := _local
	_local = {}
	for node: Node in scripted.filter(PtPlaces.is_there).slice(0, MOST_NODES):
		var now := {}
		_landmarks.read_into(now, node)
		_local[node.get_instance_id()] = now
		var was: Dictionary = before.get(node.get_instance_id(), now)
		for name: String in {} if was == now else now.merged(was):
			if not is_same(was.get(name), now.get(name)):
				_local_changes[name] = _local_changes.get(name, 0) + 1
				if _local_changes[name] <= MOST_LOCAL_CHANGES:
					changed[name] = [was.get(name), now.get(name)]
	return changed


func _is_unlayered(node: Node) -> bool:
	return (node is Area2D or node is Area3D) and node.collision_layer == 0


## The rest are read as the story's state, are an addon's own, or have no name to be found by.
func _keeps_state(node: Node) -> bool:
	var script: Script = node.get_script()
	if script == null or node.get_parent() is Window or node == _senses.world.player:
		return false
	if node.get_class() == "Node" and node.get_parent().get_parent() is Window:
		return false
	var file := script.resource_path
	if not file.begins_with("res://") or file.begins_with("res://addons/"):
		return false
	return not "@" in PtPlaces.path_of(node)
