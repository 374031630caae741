extends Node
## Where the player is, and the way between the menus and the world.

## Something asks to take the player to another area.
signal travel_requested(destination: String)
## Something asks for the screen to go dark while [param action] happens.
signal fade_requested(action: Callable)
## The player has been placed in an area.
signal area_entered
## A bench or a stall asks for its screen.
signal station_opened(station: Interactable)
## A short message for the corner of the screen, already translated.
signal notified(message: String)

const FIRST_AREA := "valley"
const WORLD_SCENE := "res://world/world.tscn"
const MENU_SCENE := "res://menus/front_end.tscn"

## The id of the area the player is in.
var area := ""
## The player, or null in the menus.
var player: Player
## The open screen (backpack, crafting, shop, pause or ending), or null.
var screen: Control
## True while the picture fades out and in; input waits for it.
var is_fading := false
## Where a loaded story puts the player. Empty for a new story.
var saved_pose := {}


## Leaves the menus for the world.
func enter_world() -> void:
	get_tree().change_scene_to_file(WORLD_SCENE)


## Leaves the world for the main menu, without saving.
func leave_world() -> void:
	area = ""
	screen = null
	get_tree().paused = false
	Quests.begin("title")
	get_tree().change_scene_to_file(MENU_SCENE)


## Shows [param message] for a few seconds.
func notify(message: String) -> void:
	notified.emit(message)


## The state to save.
func capture() -> Dictionary:
	return {"area": area, "pose": player.get_pose()}


## Restores saved state. An empty dictionary starts afresh.
func restore(data: Dictionary) -> void:
	area = data.get("area", FIRST_AREA)
	saved_pose = data.get("pose", {})
