extends Node


func stage() -> String:
	return get_tree().current_scene.get("stage") if "stage" in get_tree().current_scene else ""


func facts() -> Dictionary:
	return {"seen": JSON.stringify(get_tree().current_scene.get("seen"))}
