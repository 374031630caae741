extends Node
## The one adapter for every generated story. It tells only of the room that the player is in.

const Game := preload("res://stories/game.gd")

var _game: Game:
	get:
		return get_tree().current_scene as Game


func stage() -> String:
	return _game.quest().get("id", "end") if _game else ""


func area() -> String:
	return _game.room if _game else ""


func goals() -> Array:
	if _game == null or _game.quest().is_empty():
		return []
	var quest := _game.quest()
	var needs := {"day": _game.due_day, "hour": quest.hour}.merged(quest.needs)
	var person := _game.things.get_node_or_null(quest.target)
	return [{"use": person, "area": quest.room, "needs": needs, "label": "Visit " + quest.target}]


func things() -> Array:
	var offers := []
	for node: Node in _game.things.get_children() if _game else []:
		var thing: Dictionary = node.get_meta("thing")
		for offer: Dictionary in thing.offers:
			var entry := offer.merged({"node": node, "once": thing.kind == "chest"})
			if thing.kind == "bench":
				entry["via"] = offer.gives.keys()[0]
			elif thing.kind == "door":
				entry["to"] = thing.to
			offers.append(entry)
	if _game:
		offers.append(Game.MEAL.merged({"node": _game.player, "action": "attack"}))
	return offers


func focus() -> Node:
	return _game.nearest() if _game else null


func items() -> Dictionary:
	return _game.items if _game else {}


func hand() -> String:
	return _game.hand if _game else ""


func meters() -> Dictionary:
	return {"stamina": _game.stamina} if _game else {}


func clock() -> Dictionary:
	return {"day": _game.day(), "hour": _game.hour()} if _game else {}


func endings() -> Array:
	return ["end"]


func routines() -> Dictionary:
	return {"equip": [{"press": "inventory"}, {"choose": "{item}"}, {"choose": "Close"}]}
