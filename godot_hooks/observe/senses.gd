extends RefCounted
## All the senses, put together, and the mode that they add up to. None of them presses a key.

const PtAdapter := preload("adapter/adapter.gd")
const PtAddons := preload("addons/addons.gd")
const PtDialogue := preload("ui/dialogue.gd")
const PtDiscovery := preload("discovery.gd")
const PtEffects := preload("effects.gd")
const PtErrors := preload("../core/errors.gd")
const PtFades := preload("ui/fades.gd")
const PtLandmarks := preload("landmarks.gd")
const PtLexicon := preload("../core/lexicon.gd")
const PtMenus := preload("ui/menus.gd")
const PtScreen := preload("ui/screen.gd")
const PtStoryState := preload("story_state.gd")
const PtTargets := preload("targets.gd")
const PtWorld := preload("world.gd")

## How often the bot looks at the area and the mode while it acts, and at the goals, in frames.
## A replay asks the adapter as often.
const WATCH_FRAMES := 8
const GOAL_FRAMES := 16

var lexicon: PtLexicon
var world: PtWorld
var screen: PtScreen
var fades: PtFades
var dialogue: PtDialogue
var menus: PtMenus
var targets: PtTargets
var discovery: PtDiscovery
var state: PtStoryState
var effects: PtEffects
var landmarks: PtLandmarks
## The last frame on which a conversation was seen.
var talked_at := -PtDialogue.LONGEST_SILENCE

var _mode := "busy"
var _mode_frame := -1
var _has_looked := false


## Nothing under [param ours] is part of the game.
func _init(
	tree: SceneTree, adapter: PtAdapter, words: PtLexicon, ours: Node, errors: PtErrors
) -> void:
	lexicon = words
	var addons := PtAddons.new(tree.root)
	world = PtWorld.new(tree, adapter, lexicon)
	screen = PtScreen.new(tree, ours)
	fades = PtFades.new(tree)
	dialogue = PtDialogue.new(world, screen, addons, lexicon)
	menus = PtMenus.new(world, screen, dialogue)
	targets = PtTargets.new(world)
	discovery = PtDiscovery.new(world, targets, lexicon)
	state = PtStoryState.new(world, addons, errors)
	effects = PtEffects.new(screen, menus, dialogue, state, adapter)
	landmarks = PtLandmarks.new(world, state, errors)


## Call whenever the game has run.
func look_again() -> void:
	if not _has_looked:
		_has_looked = true
		world.adapter.fall_back_on(dialogue.addons.answers())
	world.player = world.players.find()
	_mode_frame = -1
	state.age()


## Unless [param fresh], it may be a few frames old.
func mode(fresh := false) -> String:
	if fresh and _mode_frame != Engine.get_process_frames():
		_mode_frame = Engine.get_process_frames()
		screen.refresh()
		_mode = world.adapter.mode()
		if _mode.is_empty():
			_mode = _infer_mode()
	return _mode


## Whether a conversation is under way, even if it is between two lines.
func is_talking() -> bool:
	var talks := dialogue.is_on_screen() or (dialogue.is_between_lines() and not menus.is_open())
	if talks:
		talked_at = Engine.get_process_frames()
	return talks


func _infer_mode() -> String:
	if is_talking():
		return "dialogue"
	if menus.is_open():
		return "menu"
	if dialogue.addons.is_busy():
		return "busy"
	if world.player == null:
		var has_hotspots := world.is_played_by_pointer() and not world.clickables.all().is_empty()
		return "world" if has_hotspots else "busy"
	return "busy" if world.tree.paused and not world.player.can_process() else "world"
