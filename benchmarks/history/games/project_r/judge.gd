extends Node

const SCENES := ["menu", "level_1", "level_2", "level_3", "level_4", "level_5"]


func stage() -> String:
	var scene := get_tree().current_scene
	if scene == null:
		return ""
	var place := scene.scene_file_path.get_file().get_basename()
	if place == "end":
		if scene.get("stopped"):
			return "talk"
		return "two_exits" if scene.get("dialog") else "chest"
	return place if place in stages() else ""


func stages() -> Array:
	return SCENES + ["chest", "talk", "two_exits", "good_ending"]
