extends Node


func stages() -> Array:
	return ["title", "inn", "guest 1", "guest 2", "guest 3", "guest 4", "end"]


func stage() -> String:
	if _counter() == null:
		return "title"
	if get_tree().current_scene.get_node("EndScreen").visible:
		return "end"
	return "inn" if _counter().day < 0 else "guest %d" % mini(_counter().day + 1, 4)


func goals() -> Array:
	if _counter() == null:
		return [{"choose": "Start"}]
	if not _counter().can_play:
		return []
	if _counter().selected_food_item and _counter().selected_other_item:
		return [{"choose": "BoutonValider"}]
	var wants_food: bool = _counter().selected_food_item == null
	var shelf := _counter().get_node("Items").get_children()
	shelf = shelf.filter(func(it): return it.visible and it.is_food() == wants_food)
	return [{"use": _counter().get_node("Dépose"), "drag": shelf}]


func _counter() -> Node:
	var scene := get_tree().current_scene
	return scene.get_node_or_null("ComptoirControl/ZoneComptoir") if scene else null
