extends Node
# gdlint: disable=max-returns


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
	var plots := get_tree().current_scene.get_node("main_area/plot").find_children("growzone*")
	var ripe := plots.filter(func(it): return it.plant_grown)
	var bare := plots.filter(func(it): return not it.plantgrowing)
	if Main.cash >= 100 or (Main.cash > 0 and Main.numofcornseed < bare.size()):
		var shows_it: bool = shop.get_node("shopmenu").item == (4 if Main.cash >= 100 else 1)
		return [{"at": shop.get_node("Area2D"), "via": "buy_button" if shows_it else "button_left"}]
	if Main.numofcornseed > 0 and bare:
		return [
			{"use": bare, "action": "click"} if Main.corn_selected else {"press": "select_corn"}
		]
	if ripe:
		return [{"at": ripe.map(func(it): return it.get_node("hoed_land/can_grow"))}]
	if bare.size() < plots.size():
		return [{"wait": "the corn to ripen"}]
	return [{"at": shop.get_node("sellzone/Area2D")}]


func items() -> Dictionary:
	return {"coin": Main.cash, "seed": Main.numofcornseed, "corn": Main.numofcorn}
