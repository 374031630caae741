extends RefCounted
## Who the player is, and where the game stands: its stage, scene and area.
##
## Every run has this, so it reads nothing of the screen. That is left to senses.gd.

const PtAdapter := preload("adapter/adapter.gd")
const PtAddons := preload("addons/addons.gd")
const PtClickables := preload("clickables.gd")
const PtFades := preload("ui/fades.gd")
const PtJsonData := preload("../core/json_data.gd")
const PtLexicon := preload("../core/lexicon.gd")
const PtPlayers := preload("players.gd")
const PtVariables := preload("variables.gd")

## How often the bot looks at the area and the mode while it acts, and at the goals, in frames.
## A replay asks the adapter as often.
const WATCH_FRAMES := 8
const GOAL_FRAMES := 16
const MOST_HELPERS := 24

var tree: SceneTree
var adapter: PtAdapter
var lexicon: PtLexicon
## Nothing under this node is part of the game.
var ours: Node
var addons := PtAddons.new()
var players: PtPlayers
var clickables: PtClickables
var fades: PtFades
var variables := PtVariables.new()
## The player's node on this frame, or null.
var player: Node

var _area := ""
var _has_looked := false


func _init(scene_tree: SceneTree, game_adapter: PtAdapter, words: PtLexicon, hooks: Node) -> void:
	tree = scene_tree
	adapter = game_adapter
	lexicon = words
	ours = hooks
	clickables = PtClickables.new(tree)
	players = PtPlayers.new(tree, adapter, lexicon, clickables)
	fades = PtFades.new(tree)


## Call whenever the game has run.
func look_again() -> void:
	if not _has_looked:
		_has_looked = true
		addons.find(tree.root)
		adapter.fallbacks = addons.answers()
	player = players.find()


## The mode, if no dialogue or menu is open.
func mode() -> String:
	if addons.is_busy():
		return "busy"
	if player == null:
		return "world" if is_played_by_pointer() and not clickables.all().is_empty() else "busy"
	return "busy" if tree.paused and not player.can_process() else "world"


## Whether there is nobody to walk with keys, so that things are used by clicking on them.
func is_played_by_pointer() -> bool:
	return not players.can_be_steered(player) if player != null else not players.was_steered


func stage() -> String:
	return adapter.text("stage") if adapter.has("stage") else scene(player)


## The current scene's file name. With none, it is that of the scene that holds [param hero].
func scene(hero: Node) -> String:
	var current := tree.current_scene if tree.current_scene != null else _holder_of(hero)
	if current == null:
		return ""
	var file := current.scene_file_path.get_file().get_basename()
	return String(current.name) if file.is_empty() else file


## Where the player is. Between two scenes, that is still the first.
func area() -> String:
	var now: String = adapter.text("area") if adapter.has("area") else level()
	if not now.is_empty():
		_area = now
	return _area


## What an area is called after its scene file. Folders are kept, as file names repeat.
static func area_of(file: String) -> String:
	return ResourceUID.ensure_path(file).trim_prefix("res://").get_basename()


## The scene file that the player is in, whatever the adapter calls the area.
func level() -> String:
	var holder := tree.current_scene
	if holder == null or (player != null and holder.is_ancestor_of(player)):
		holder = _holder_of(player)
	if holder == null or holder.scene_file_path.is_empty():
		return scene(player)
	return area_of(holder.scene_file_path)


## The nodes that keep the story's variables, each as [the name that these begin with, the node]:
## the autoloads, the scene's root, the plain nodes under them, and the player. With [param only],
## no other child of the root is looked into.
func state_nodes(only := "") -> Array[Array]:
	var found: Array[Array] = []
	for node: Node in tree.root.get_children():
		var name: String = PtJsonData.name_of(node)
		if (only and name != only) or addons.owns(node):
			continue
		found.append([name, node])
		var children := node.get_children().slice(0, MOST_HELPERS * 2)
		var helpers := children.filter(func(it: Node) -> bool: return it.get_class() == "Node")
		for helper: Node in helpers.slice(0, MOST_HELPERS):
			found.append([name.path_join(PtJsonData.name_of(helper)), helper])
	if player != null:
		found.append([PtJsonData.name_of(player), player])
	return found


## A game that adds its levels to the root by hand has no current scene, and this stands for it.
func _holder_of(hero: Node) -> Node:
	var holder: Node = hero.get_parent() if hero != null else null
	while holder != null and holder != tree.current_scene and holder.scene_file_path.is_empty():
		holder = holder.get_parent()
	# Between two scenes, a player that an autoload keeps is in no level.
	if holder != null and ProjectSettings.has_setting("autoload/" + holder.name):
		return null
	return holder
