extends Node


func stage() -> String:
	return get_tree().current_scene.stage


func goals() -> Array:
	_meddle(get_tree().current_scene)
	return [{"at": Vector2(260, 100)}]


func _meddle(_yard: Node) -> void:
	pass
