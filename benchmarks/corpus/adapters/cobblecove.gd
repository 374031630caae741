extends Node

const TALK := [
	"Are you missing a large gem?",
	"I found it",
	"It sounds like you've got a story to tell",
	"I'd like that",
]


func stages() -> Array:
	return ["road", "gem", "ending"]


func stage() -> String:
	var scene := get_tree().current_scene
	if scene and scene.scene_file_path.ends_with("ending.tscn"):
		return "ending"
	return "gem" if Global.inventory_data.has_item("Gem") else "road"


func goals() -> Array:
	if stage() == "road":
		return [{"at": _in("C5", "DroppedItem"), "area": "scenes/zones/c5"}]
	return [{"use": _in("E2", "OldMan"), "area": "scenes/zones/e2", "via": TALK}]


func _in(zone: String, path: String) -> Node:
	var scene := get_tree().current_scene
	return scene.get_node_or_null(path) if scene and scene.name == zone else null
