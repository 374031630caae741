extends Node


func stage() -> String:
	return get_tree().current_scene.stage


func goals() -> Array:
	if stage() != "shore":
		return []
	return [{"use": get_tree().current_scene.get_node("Shore/Ferryman"), "via": "Row me over"}]
