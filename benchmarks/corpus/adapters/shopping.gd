extends Node


func stages() -> Array:
	return ["title", "opening", "store", "ending"]


func stage() -> String:
	var scene := get_tree().current_scene
	var file := scene.scene_file_path.get_file().get_basename() if scene else ""
	if file.ends_with("ending"):
		return "ending"
	if get_tree().root.find_child("*Aisle", true, false):
		return "store"
	return {"main": "title", "opening": file}.get(file, "")


func goals() -> Array:
	if stage() != "store":
		return []
	var door := get_tree().current_scene.get_node_or_null(
		"PrimaryAisle/EntranceBack/InteractionArea"
	)
	return [{"use": door, "area": "Scenes/primary_aisle", "label": "Leave the store"}]
