extends Node
## Follows the main chain of errands, which are variables of Dialogic: 1 if asked for, 2 if done.

## For each stage: the variable that shows it, and its least value.
const ERRANDS := {
	"turned_away": ["talked_to_theatre", 1],
	"has_coat": ["q_money", 1],
	"wants_comic": ["q_comic", 1],
	"wants_figure": ["q_figure", 1],
	"has_letter": ["q_letter", 1],
	"wants_ball": ["q_basketball", 1],
	"has_ball": ["q_basketball", 2],
	"letter_delivered": ["q_letter", 2],
	"has_figure": ["q_figure", 2],
}


func stage() -> String:
	var scene := get_tree().current_scene
	if scene == null:
		return ""
	if scene.scene_file_path.get_file() == "main_menu.tscn":
		return "menu"
	var values := _variables()
	var reached := "city"
	for errand: String in ERRANDS:
		if int(values.get(ERRANDS[errand][0], 0)) < ERRANDS[errand][1]:
			break
		reached = errand
	return reached


func stages() -> Array:
	return ["menu", "city"] + ERRANDS.keys()


func _variables() -> Dictionary:
	var dialogic := get_node_or_null("/root/Dialogic")
	var state: Variant = null if dialogic == null else dialogic.get("current_state_info")
	return state.get("variables", {}) if state is Dictionary else {}
