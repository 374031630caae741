extends RefCounted
## The bot's readers of the game in one place: screen, dialogue, menus, objects and variables.
##
## It infers the mode from them. They give no input, and may be created on any frame.

const PtDialogue := preload("ui/dialogue.gd")
const PtDiscovery := preload("discovery.gd")
const PtEffects := preload("effects.gd")
const PtGameTime := preload("../core/game_time.gd")
const PtMenus := preload("ui/menus.gd")
const PtScreen := preload("ui/screen.gd")
const PtStoryState := preload("story_state.gd")
const PtTargets := preload("targets.gd")
const PtWorld := preload("world.gd")

const WATCH_FRAMES := PtWorld.WATCH_FRAMES

var world: PtWorld
var screen: PtScreen
var dialogue: PtDialogue
var menus: PtMenus
var targets: PtTargets
var discovery: PtDiscovery
var state: PtStoryState
var effects: PtEffects
## The last frame on which a dialogue was seen.
var talked_at := -PtDialogue.LONGEST_SILENCE

var _mode := "busy"
var _mode_frame := -1


func _init(game_world: PtWorld) -> void:
	world = game_world
	screen = PtScreen.new(world.tree, world.ours)
	dialogue = PtDialogue.new(world, screen)
	menus = PtMenus.new(world, screen, dialogue)
	targets = PtTargets.new(world)
	discovery = PtDiscovery.new(world, targets)
	state = PtStoryState.new(world)
	effects = PtEffects.new(screen, menus, dialogue, state, world.adapter)


## Discards cached readings. Call it whenever the game has run.
func update() -> void:
	_mode_frame = -1
	state.invalidate()
	dialogue.invalidate()


## Returns the game's mode. Unless [param fresh], the answer may be a few frames old.
func mode(fresh := false) -> String:
	if fresh and _mode_frame != PtGameTime.frame():
		_mode_frame = PtGameTime.frame()
		screen.refresh()
		_mode = world.adapter.mode()
		if _mode.is_empty():
			_mode = _infer_mode()
	return _mode


## Returns whether a dialogue is in progress, even if it is between two lines.
func is_talking() -> bool:
	var talks := dialogue.is_on_screen() or (dialogue.is_between_lines() and not menus.is_open())
	if talks:
		talked_at = PtGameTime.frame()
	return talks


func _infer_mode() -> String:
	if is_talking():
		return "dialogue"
	return "menu" if menus.is_open() else world.mode()
