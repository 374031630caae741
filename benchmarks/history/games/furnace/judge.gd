extends Node
## Follows the days on the way to the resistance's ending. Off that way there is no stage.
##
## All three endings share their credits, so these count only after the resistance was helped twice.

const DESK := "ViewportContainer/ConfigurableSubViewport"
## For each level: its stage, and how often the resistance must have been helped by then.
const DAYS := {
	"level_1": ["day_1", 0],
	"level_2": ["day_2", 0],
	"level_3": ["day_3", 0],
	"level_4": ["day_4_recruited", 1],
	"level_5": ["day_5_trusted", 2],
	"ending": ["last_letter", 2],
	"end_credits": ["credits", 2],
}


func stage() -> String:
	var scene := get_tree().current_scene
	if scene == null:
		return ""
	var desk := scene.get_node_or_null(DESK)
	for node: Node in [scene] if desk == null else desk.get_children():
		var place := node.scene_file_path.get_file().get_basename()
		if place.begins_with("main_menu"):
			return "menu"
		if place in DAYS and _times_helped() >= DAYS[place][1]:
			return DAYS[place][0]
	return ""


func stages() -> Array:
	return ["menu"] + DAYS.values().map(func(day: Array) -> String: return day[0])


func _times_helped() -> int:
	var events := get_node_or_null("/root/GameEventsState")
	if events == null or not events.get("resistance_path_level_3"):
		return 0
	return 2 if events.get("resistance_path_level_4") else 1
