extends Node


func stage() -> String:
	return "end" if get_tree().current_scene.get_node("Words").text else "shore"
