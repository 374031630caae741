extends Node


func stages() -> Array:
	return ["start_cutscene", "First_manager", "Second_manager", "Third_manager", "Subtitles"]


func stage() -> String:
	var scene := get_tree().current_scene
	return scene.scene_file_path.get_file().get_basename() if scene else ""
