extends RefCounted
## Who the player is, and where the game stands: its stage, scene and area.

const PtAdapter := preload("adapter/adapter.gd")
const PtClickables := preload("clickables.gd")
const PtDropZones := preload("drop_zones.gd")
const PtLexicon := preload("../core/lexicon.gd")
const PtPlayers := preload("players.gd")

var tree: SceneTree
var adapter: PtAdapter
var players: PtPlayers
var clickables: PtClickables
var drop_zones: PtDropZones
## The player's node on this frame, or null.
var player: Node

var _area := ""


func _init(scene_tree: SceneTree, game_adapter: PtAdapter, lexicon: PtLexicon) -> void:
	tree = scene_tree
	adapter = game_adapter
	players = PtPlayers.new(tree, adapter, lexicon)
	clickables = PtClickables.new(tree)
	drop_zones = PtDropZones.new(tree, clickables)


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
	return holder.scene_file_path.trim_prefix("res://").get_basename()


## A game that adds its levels to the root by hand has no current scene, and this stands for it.
func _holder_of(hero: Node) -> Node:
	var holder: Node = hero.get_parent() if hero != null else null
	while holder != null and holder != tree.current_scene and holder.scene_file_path.is_empty():
		holder = holder.get_parent()
	# Between two scenes, a player that an autoload keeps is in no level.
	if holder != null and ProjectSettings.has_setting("autoload/" + holder.name):
		return null
	return holder
