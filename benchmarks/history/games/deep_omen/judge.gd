extends Node
## Counts the visits, and names one ending of the five.

## The stage for each of the game's own numbers. This play's answers skip number 2.
const VISITORS := {
	0: "visitor_1",
	1: "visitor_2",
	3: "visitor_3",
	4: "visitor_4",
	5: "visitor_5",
	6: "visitor_6",
	7: "visitor_7",
	8: "turtle",
}


func stage() -> String:
	var scene := get_tree().current_scene
	if scene == null:
		return ""
	if scene.scene_file_path.get_file() == "chaos_ending.tscn":
		return "chaos_ending"
	var talks := scene.get_node_or_null("Dialogs")
	return "" if talks == null else VISITORS.get(talks.get("scene"), "")


func stages() -> Array:
	return VISITORS.values() + ["chaos_ending"]
