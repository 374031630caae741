extends Node

const ANSWERS := ["A lego set", "Geraldine", "Benjamin", "A bucket of cotton candy"]


func stages() -> Array:
	return ["title", "office", "quiz", "won"]


func stage() -> String:
	if player() == null:
		return "title"
	var line: String = StoryLogic.narration_provider.current_displayed_text
	if line.begins_with("Congratulations"):
		return "won"
	return "quiz" if "question:" in line else "office"


func goals() -> Array:
	var tagged := get_tree().root.find_children("*", "Node3D", true, false).filter(_is_the_way_out)
	return [{"use": tagged, "via": ANSWERS}] if player() else []


func player() -> Node:
	var game := get_tree().current_scene
	var character: Node = game.player_character if game else null
	if character == null or character is CharacterBody3D:
		return character
	return character.find_children("*", "CharacterBody3D", true, false).pop_front()


func _is_the_way_out(node: Node) -> bool:
	return node.get_meta("tag", "") == "leave"
