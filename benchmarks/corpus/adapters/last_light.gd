extends Node


func stages() -> Array:
	return ["scene 0", "scene 1", "scene 2", "scene 3", "scene 4", "scene 5", "scene 6"]


func stage() -> String:
	var scene := get_tree().current_scene
	return scene.scene_file_path.get_file().get_basename() if scene else ""


func goals() -> Array:
	var door := _all().filter(func(it: Node) -> bool: return it.name == "Door")
	var hidden := _all().filter(func(it: Node) -> bool: return it is InventoryItem)
	var open := _all().filter(_can_be_used)
	return [{"use": hidden if hidden else open if open else door}]


func items() -> Array:
	return inventory.items


func _all() -> Array:
	var scene := get_tree().current_scene
	var holder := scene.get_node_or_null("Interactables") if scene else null
	return holder.get_children().filter(func(it: Node) -> bool: return it.visible) if holder else []


func _can_be_used(it: Node) -> bool:
	if not it is Interactable or it.name == "Door":
		return false
	var spent: bool = inventory.items.has(it.item_to_obtain_after_interact_with_key)
	return not spent and (it.key_name.is_empty() or inventory.items.has(it.key_name))
