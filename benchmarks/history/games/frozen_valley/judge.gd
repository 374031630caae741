extends Node

const SKY := ["cassiopeia", "little_dipper", "big_dipper", "north_star"]


func stage() -> String:
	var main := get_node_or_null("/root/Main")
	var level: Variant = main.get("current_scene") if main != null else null
	if not is_instance_valid(level):
		return ""
	var index: int = main.get("index_current")
	if index == 1:
		return _sky_stage(level)
	if index == 3:
		return _forest_stage(level)
	return {0: "menu", 2: "night_walk"}.get(index, "river_crossed")


func stages() -> Array:
	return ["menu"] + SKY + ["night_walk", "forest", "chopping", "tree_felled", "river_crossed"]


func _sky_stage(level: Node) -> String:
	var tutorial := level.find_child("StargazingTutorial", true, false)
	var solved: Variant = tutorial.get("solved_groups") if tutorial != null else null
	return SKY[mini(solved, SKY.size() - 1)] if solved is int else ""


func _forest_stage(level: Node) -> String:
	if is_instance_valid(level.get("tree_chop")):
		return "chopping"
	var button := level.get_node_or_null("CrossRiverButton")
	return "tree_felled" if button != null and button.get("visible") else "forest"
