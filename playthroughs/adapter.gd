extends Node
## Tells the bot what Lantern Valley asks for and what its things offer. It holds no walkthrough.

const GOALS: Dictionary[QuestStep.Kind, String] = {
	QuestStep.Kind.INTERACT: "use",
	QuestStep.Kind.FOLLOW: "follow",
	QuestStep.Kind.REACH: "at",
	QuestStep.Kind.DEFEAT: "defeat",
}


func stage() -> String:
	return Quests.current.id


func stages() -> Array:
	return _ids(func(quest: Quest) -> bool: return quest.epilogue.is_empty())


func endings() -> Array:
	return _ids(func(quest: Quest) -> bool: return not quest.epilogue.is_empty())


func chapter() -> String:
	return str(Quests.current.chapter)


func quest() -> String:
	return Quests.current.step.text


func area() -> String:
	return Game.area


func mode() -> String:
	return "busy" if Game.is_fading else ""


func goals() -> Array:
	var current := Quests.current
	if current.area.is_empty():
		return []
	var goal := {GOALS[current.step.kind]: current.target, "area": current.area}
	goal["label"] = current.step.text
	goal["needs"] = {"day": current.day, "hour": current.step.hour}.merged(current.step.needs)
	if current.step.kind == QuestStep.Kind.DEFEAT:
		goal["within"] = Player.ATTACK_RANGE * 0.8
		goal["needs"]["health"] = Vitals.MAX_HEALTH * 0.7
		goal["hand"] = Items.DAMAGE.keys()[0]
	return [goal]


func focus() -> Node:
	return Game.player.focus if Game.player else null


func items() -> Dictionary:
	return Inventory.items


func hand() -> String:
	return Inventory.hand


func meters() -> Dictionary:
	return {"stamina": Vitals.stamina, "health": Vitals.health}


func clock() -> Dictionary:
	return {"day": Clock.day, "hour": Clock.hour}


func things() -> Array:
	var offers := []
	for thing: Interactable in get_tree().get_nodes_in_group(Interactable.INTERACTABLES):
		if thing.can_interact():
			offers.append_array(_offers_of(thing))
	for food: String in Items.HEALING:
		if Inventory.count(food) > 0:
			var meal := {"hand": food, "costs": food, "gives": {"health": Items.HEALING[food]}}
			offers.append(meal.merged({"node": Game.player, "name": food, "action": "eat"}))
	return offers


func routines() -> Dictionary:
	return {
		"equip": [{"press": "inventory"}, {"choose": "{item}"}, {"press": "inventory"}],
		"save": [{"press": "pause"}, {"choose": "Save"}, {"choose": "Resume"}],
		"continue": [{"choose": "Continue"}],
	}


func _offers_of(thing: Interactable) -> Array:
	var offers := []
	if thing is Workbench:
		for recipe: Recipe in thing.recipes:
			offers.append({"via": recipe.id, "costs": recipe.needs, "gives": recipe.gives})
	elif thing is Shop:
		for item: String in thing.sells:
			offers.append({"via": item, "costs": {Items.MONEY: thing.sells[item]}, "gives": item})
		for item: String in thing.buys:
			offers.append({"via": item, "costs": item, "gives": {Items.MONEY: thing.buys[item]}})
	elif thing is Door:
		offers.append({"to": thing.leads_to, "costs": thing.needs})
	elif thing is RestingPlace and thing.sleeps:
		var rested := {"stamina": Vitals.MAX_STAMINA, "health": Vitals.MAX_HEALTH}
		offers.append({"gives": rested.merged({"day": 1})})
	elif thing is RestingPlace:
		offers.append({"gives": {"hour": thing.hours}})
	else:
		var costs := {"stamina": thing.stamina_cost} if thing.stamina_cost else {}
		costs.merge(thing.needs)
		offers.append({"costs": costs, "gives": thing.gives, "hand": thing.tool, "once": thing.once})
	return offers.map(func(offer: Dictionary) -> Dictionary: return offer.merged({"node": thing}))


func _ids(wanted: Callable) -> Array:
	return Quests.story.quests.filter(wanted).map(func(quest: Quest) -> String: return quest.id)
