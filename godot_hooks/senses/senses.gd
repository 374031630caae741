extends RefCounted
## What the bot knows of the game: the adapter's answers, and inference where there are none.

const PtCurtain := preload("curtain.gd")
const PtDialogue := preload("dialogue.gd")
const PtDiscovery := preload("discovery.gd")
const PtKeys := preload("keys.gd")
const PtLeaps := preload("leaps.gd")
const PtMenus := preload("menus.gd")
const PtPlaces := preload("../motion/places.gd")
const PtPlain := preload("../plain.gd")
const PtPlayers := preload("players.gd")
const PtRig := preload("../rig.gd")
const PtScreen := preload("screen.gd")
const PtVariables := preload("variables.gd")
const PtWants := preload("../adapter/wants.gd")

var screen: PtScreen
var curtain: PtCurtain
var leaps: PtLeaps
var menus: PtMenus
var dialogue: PtDialogue
var variables: PtVariables
var discovery: PtDiscovery
var keys: PtKeys
var wants: PtWants
## The stage in which Python asked to be told of things that the adapter does not list.
var surveyed_stage: Variant = null

var _rig: PtRig
var _players: PtPlayers
var _mode := "busy"
var _mode_frame := -1
var _gameplay_began := -1
var _area := ""
var _subjects: Dictionary[String, Variant] = {}


## Nothing under [param ours] is part of the game.
func _init(rig: PtRig, ours: Node, errors: Logger) -> void:
	_rig = rig
	screen = PtScreen.new(rig.tree, ours)
	curtain = PtCurtain.new(rig.tree)
	leaps = PtLeaps.new(rig)
	menus = PtMenus.new(rig, screen)
	dialogue = PtDialogue.new(rig, screen)
	variables = PtVariables.new(rig, errors)
	discovery = PtDiscovery.new(rig)
	keys = PtKeys.new(rig)
	wants = PtWants.new(rig)
	_players = PtPlayers.new(rig)


func begin_frame() -> void:
	_rig.player = _players.find()
	_mode_frame = -1
	if _gameplay_began < 0 and _rig.player != null:
		_gameplay_began = _rig.now()


func stage() -> String:
	return _rig.adapter.text("stage") if _rig.adapter.has("stage") else scene()


func scene() -> String:
	var current := _rig.tree.current_scene
	if current == null:
		current = _holder_of_player()
	if current == null:
		return ""
	var file := current.scene_file_path.get_file().get_basename()
	return String(current.name) if file.is_empty() else file


## Where the player is. Between two scenes, that is still the first.
func area() -> String:
	var now: String = _rig.adapter.text("area") if _rig.adapter.has("area") else _level()
	if not now.is_empty():
		_area = now
	return _area


## Unless [param fresh], it may be a few frames old.
func mode(fresh := false) -> String:
	if fresh and _mode_frame != _rig.now():
		_mode_frame = _rig.now()
		screen.refresh()
		_mode = _rig.adapter.mode()
		if _mode.is_empty():
			_mode = _infer_mode()
	return _mode


## The node's path from the current scene, or from the root if it lies outside it.
func id_of(node: Node) -> String:
	var current := _rig.tree.current_scene
	if current != null and current.is_ancestor_of(node):
		return current.get_path_to(node)
	return node.get_path() if node.is_inside_tree() else NodePath(node.name)


## A node or point as Python reads it, or {} if it has no place.
func describe(subject: Variant) -> Dictionary:
	var point: Variant = subject
	if subject is Vector2i:
		point = Vector2(subject)
	elif subject is Vector3i:
		point = Vector3(subject)
	elif subject is Node:
		point = PtPlaces.position_of(subject)
	var position: Variant = PtPlain.position(point)
	if position == null:
		return {}
	var thing := {"position": position, "area": _area, "distance": 0.0}
	var here: Variant = PtPlaces.position_of(_rig.player)
	if typeof(here) == typeof(point) and here.is_finite():
		thing["distance"] = snappedf(here.distance_to(point) / _rig.walker.speed(), 0.01)
	if subject is Node:
		thing.merge({"id": id_of(subject), "kind": PtDiscovery.kind_of(subject)})
		var path: PackedStringArray = thing["id"].split("/").slice(-2)
		# The engine's name for a copy, "@StaticBody2D@63", tells a reader nothing.
		if subject.name.begins_with("@"):
			path[-1] = "%s %s" % [thing["kind"], subject.name.get_slice("@", 2)]
		thing["name"] = "/".join(path)
	else:
		thing["id"] = str(point.round())
		thing["name"] = thing["id"]
	_subjects[thing["id"]] = subject if subject is Node else point
	return thing


## The node or point that an action is aimed at, or null.
func resolve(action: Dictionary) -> Variant:
	var subject: Variant = _subjects.get(action["target"])
	if typeof(subject) == TYPE_OBJECT:
		return subject if is_instance_valid(subject) else null
	var point: Variant = action["position"]
	if subject != null or point == null:
		return subject
	if point.size() == 2:
		return Vector2(point[0], point[1])
	return Vector3(point[0], point[1], point[2])


## The game's script variables, with the stage and the player's position.
func state() -> Dictionary:
	var values := variables.read(null)
	values["stage"] = stage()
	values["position"] = str(PtPlain.position(PtPlaces.position_of(_rig.player)))
	return values


func digest() -> String:
	return JSON.stringify(state()).md5_text().left(12)


func observe() -> Dictionary:
	var adapter := _rig.adapter
	_subjects.clear()
	_mode_frame = -1
	var seen := {"frame": _rig.now(), "stage": stage(), "scene": scene(), "area": area()}
	seen["mode"] = mode(true)
	seen["paused"] = _rig.tree.paused
	seen["gameplay_frames"] = 0 if _gameplay_began < 0 else _rig.now() - _gameplay_began
	seen["position"] = PtPlain.position(PtPlaces.position_of(_rig.player))
	for method: String in ["chapter", "quest", "hand"]:
		seen[method] = adapter.text(method)
	for method: String in ["items", "meters", "clock"]:
		seen[method] = adapter.amounts(method)
	seen["facts"] = PtPlain.data(adapter.table("facts"))
	seen["goals"] = wants.goals()
	seen["things"] = wants.things()
	seen["routines"] = wants.routines()
	seen["digest"] = digest()
	seen.merge(menus.observe())
	seen.merge(dialogue.read(), true)
	if _rig.player != null and seen["mode"] == "world":
		_observe_world(seen)
	return seen


func _observe_world(seen: Dictionary) -> void:
	var focus: Node = _rig.adapter.node("focus")
	seen["focus"] = "" if focus == null else id_of(focus)
	seen["passable"] = _rig.walker.passable()
	seen["surveyed"] = seen["goals"].is_empty() or surveyed_stage == seen["stage"]
	if seen["surveyed"]:
		var listed: Array = seen["things"].map(func(it: Dictionary) -> String: return it["id"])
		seen["things"].append_array(discovery.things(listed))


func _infer_mode() -> String:
	if dialogue.is_open():
		return "dialogue"
	if menus.is_open():
		return "menu"
	var player := _rig.player
	var stopped := player == null or (_rig.tree.paused and not player.can_process())
	return "busy" if stopped else "world"


## The scene file that the player stands in. Folders are kept, as file names repeat.
func _level() -> String:
	var holder := _rig.tree.current_scene
	if holder == null or (_rig.player != null and holder.is_ancestor_of(_rig.player)):
		holder = _holder_of_player()
	if holder == null or holder.scene_file_path.is_empty():
		return scene()
	return holder.scene_file_path.trim_prefix("res://").get_basename()


## A game that adds its levels to the root by hand has no current scene, and this stands for it.
func _holder_of_player() -> Node:
	var current := _rig.tree.current_scene
	var holder: Node = _rig.player.get_parent() if _rig.player != null else null
	while holder != null and holder != current and holder.scene_file_path.is_empty():
		holder = holder.get_parent()
	# Between two scenes, a player that an autoload keeps is in no level.
	if holder != null and ProjectSettings.has_setting("autoload/" + holder.name):
		return null
	return holder
