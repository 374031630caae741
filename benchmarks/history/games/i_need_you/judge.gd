extends Node
## Names how far the play is, by the scene and the state of the vulture's story.

const SCENES: Dictionary = {"main_menu": "menu", "her_side": "forest"}


func stage() -> String:
	var scene := get_tree().current_scene
	var dialogic := get_node_or_null("/root/Dialogic")
	if scene == null or dialogic == null:
		return ""
	var variables: Dictionary = dialogic.get("current_state_info").get("variables", {})
	var state := int(variables.get("vulture", {}).get("state", 0))
	var file := scene.scene_file_path.get_file().get_basename()
	if state == 0:
		return SCENES.get(file, "")
	if file == "vulture_story":
		return "market" if scene.get("dialogue_started") else "memory"
	if state < 3:
		return "first_talk"
	return "second_talk" if state == 3 else "vulture_done"


func stages() -> Array:
	return ["menu", "forest", "first_talk", "memory", "market", "second_talk", "vulture_done"]
