extends Node
## It only names the endings, for `playtest cover`.


func endings() -> Array:
	return ["empty", "theft", "bad", "okay", "good"]


func stage() -> String:
	var scene := get_tree().current_scene
	var file := scene.scene_file_path.get_file().get_basename() if scene else ""
	if file == "theft_ending":
		return "theft"
	return Global.ending_state if file == "ending" else file
