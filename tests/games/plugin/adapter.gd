extends Node


func stage() -> String:
	var tale := get_tree().current_scene
	return tale.PAGES[tale.page] if tale and "page" in tale else ""


func stages() -> Array:
	return ["title", "end"]


func goals() -> Array:
	return [{"choose": "Onward"}]
