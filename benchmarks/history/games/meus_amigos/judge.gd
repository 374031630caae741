extends Node
## Names how far the play is, by the scene and the day.

const SCENES: Dictionary = {"level_intro": "intro", "opening": "slides", "level_2": "level_2"}


func stage() -> String:
	var scene := get_tree().current_scene
	var state := get_node_or_null("/root/Global")
	if scene == null or state == null:
		return ""
	var file := scene.scene_file_path.get_file().get_basename()
	if file == "menu":
		return "day_1" if state.get("dia") == 0 else "day_2"
	if file == "level_1":
		return "delivered" if scene.get("level_completed") else "level_1"
	return SCENES.get(file, "")


func stages() -> Array:
	return ["intro", "slides", "day_1", "level_1", "delivered", "day_2", "level_2"]
