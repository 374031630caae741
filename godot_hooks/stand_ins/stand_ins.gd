extends Node
## Does what the engine would do on a screen at real speed, counted in frames.
##
## Each part looks only at the nodes of its own kind, which it is handed as they enter the tree,
## so the size of the rest of the game costs nothing per frame.

const PtDrawing := preload("drawing.gd")
const PtFilms := preload("films.gd")
const PtLoads := preload("loads.gd")
const PtNotes := preload("../core/notes.gd")
const PtNotifiers := preload("notifiers.gd")
const PtSeeds := preload("seeds.gd")
const PtSounds := preload("sounds.gd")

const LAST := 2147483647

var _notes: PtNotes
var _seeds: PtSeeds
var _sounds: PtSounds
var _films: PtFilms
var _notifiers: PtNotifiers
var _drawing: PtDrawing
var _loads: PtLoads
var _has_sounds := false
var _has_notifiers := false
var _told: Dictionary[String, bool] = {}
var _untold: Array[String] = []


func _init(tree: SceneTree, notes: PtNotes, config: Dictionary) -> void:
	name = "StandIns"
	_notes = notes
	process_mode = PROCESS_MODE_ALWAYS
	# After the game, as drawing is, and before the bot looks.
	process_priority = LAST - 1
	if not config.get("stand_ins", true):
		process_mode = PROCESS_MODE_DISABLED
		return
	var mentions: Array = config.get("mentions", [])
	_seeds = PtSeeds.new(tree, int(config.get("seed", 0)), _tell)
	_seeds.process_priority = LAST
	add_child(_seeds)
	_sounds = PtSounds.new("get_playback_position" in mentions, _tell)
	_films = PtFilms.new(_tell)
	_notifiers = PtNotifiers.new("is_on_screen" in mentions, _tell)
	_drawing = PtDrawing.new("frame_pre_draw" in mentions, _tell)
	if config.get("holds_loads", false):
		_loads = PtLoads.new()
		ResourceLoader.add_resource_format_loader(_loads, true)
		tree_exiting.connect(ResourceLoader.remove_resource_format_loader.bind(_loads))
		_tell("A frame that asks for a threaded load is held until the load is done.")
	if "frame_pre_draw" not in mentions:
		RenderingServer.frame_pre_draw.connect(_notifiers.keep_from_renderer)
	tree.node_added.connect(_on_node_added)


func _process(_delta: float) -> void:
	if _has_sounds:
		_sounds.advance()
	if _has_notifiers:
		_notifiers.check()
	_films.advance()
	_drawing.announce()
	if _loads != null:
		_loads.finish()
	for text: String in _untold:
		_notes.noted.emit("stand_in", text)
	_untold.clear()


func _on_node_added(node: Node) -> void:
	if node is AudioStreamPlayer or node is AudioStreamPlayer2D or node is AudioStreamPlayer3D:
		_sounds.watch(node)
		_has_sounds = true
	elif node is VisibleOnScreenNotifier2D or node is VisibleOnScreenNotifier3D:
		_notifiers.watch(node)
		_has_notifiers = true
	elif node is VideoStreamPlayer:
		_films.watch(node)
	elif node is SubViewport:
		_notifiers.watch_viewport(node)
	if node.get_script() != null and not get_parent().is_ancestor_of(node):
		_seeds.watch(node)


func _tell(text: String) -> void:
	if not _told.has(text):
		_told[text] = true
		_untold.append(text)
