extends Node


func stages() -> Array:
	return ["title", "farm", "bought", "planted", "harvested", "sold", "retired"]


func stage() -> String:
	if Main.gameover:
		return "retired"
	if not Main.ingame:
		return "title"
	if Main.first_time_buy:
		return "farm"
	if Main.first_time_plant:
		return "bought"
	if Main.first_time_harvest:
		return "planted"
	return "harvested" if Main.first_time_sell else "sold"


func goals() -> Array:
	var shop := get_tree().current_scene.get_node("shop")
	if not Main.ingame:
		return []
	if Main.numofcorn > 0:
		return [{"at": shop.get_node("sellzone/Area2D")}]
	if Main.numofcornseed > 0 or Main.cash == 0:
		var plots := get_tree().current_scene.get_node("main_area/plot").get_children()
		return [{"press": "select_corn"}, {"use": plots, "action": "click"}]
	var buttons := ["button_left", "buy_button"] if Main.cash >= 100 else ["buy_button"]
	return [{"at": shop.get_node("Area2D"), "via": buttons}]


func items() -> Dictionary:
	return {"coin": Main.cash, "seed": Main.numofcornseed, "corn": Main.numofcorn}
