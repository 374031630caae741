extends Node
## Names the stage and the goal, and says nothing of how the talk goes.


func stage() -> String:
	return "end" if get_tree().current_scene.get("has_lamp") else "night"


func goals() -> Array:
	return [{"use": get_tree().current_scene.get_node_or_null("Mira")}]


func facts() -> Dictionary:
	var yard := get_tree().current_scene
	return {"guest": yard.get("guest"), "talks": yard.get("talks")}
