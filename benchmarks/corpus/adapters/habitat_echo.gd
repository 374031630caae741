extends Node

const OBJECTIVES := {
	&"retrieve_stack": "SampleLocker", &"scan_stack": "Terminal", &"vent_signal": "AirlockControl"
}


func stages() -> Array:
	return ["title", "mission 1", "mission 2", "mission 3", "mission 4", "ending"]


func stage() -> String:
	var scene := get_tree().current_scene
	var file := scene.scene_file_path.get_file().get_basename() if scene else ""
	if file in ["", "title", "ending"]:
		return file
	return "mission %d" % mini(GameState.completed_ops.size() + 1, 4)


func goals() -> Array:
	var scene := get_tree().current_scene
	if scene and scene.has_node("OpBoard"):
		return [{"use": scene.get_node("OpBoard")}]
	for objective: StringName in OBJECTIVES if scene and GameState.current_op_id == &"ke7" else {}:
		if not MissionManager.is_complete(objective):
			return [{"use": scene.get_node_or_null(OBJECTIVES[objective])}]
	return []
