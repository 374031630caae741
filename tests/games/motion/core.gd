extends Node
## No more than the adapter's core, as a newcomer would write it.


func stage() -> String:
	var game := get_tree().current_scene
	if game != null and game.get("hurt"):
		return "hurt"
	return "end" if game != null and game.get("won") else "start"


func goals() -> Array:
	var goal := get_tree().current_scene.get_node_or_null("Goal")
	return [{"at" if goal is Area2D or goal is Area3D else "use": goal}]
