extends Node


func stage() -> String:
	return _story().stage if _story() else ""


func stages() -> Array:
	return _story().stages if _story() else []


func goals() -> Array:
	return _story().goals if _story() else []


func area() -> String:
	return _story().area if _story() else ""


func things() -> Array:
	return _story().things if _story() else []


func items() -> Dictionary:
	return _story().items if _story() else {}


func _story() -> Node:
	var scene := get_tree().current_scene
	return scene if scene != null and "stages" in scene else null
