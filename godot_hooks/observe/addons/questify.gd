extends "addon_reader.gd"
## Reads the quests of the Questify addon.


func answers() -> Dictionary:
	return {"quest": _quest}


func variables() -> Dictionary:
	var states := {}
	for quest: Resource in autoload.get_quests():
		states[quest.name] = "completed" if quest.completed else _objectives(quest)
	return {"%s.quests" % autoload.name: states}


func _quest() -> String:
	return ", ".join(autoload.get_active_quests().map(_objectives))


func _objectives(quest: Resource) -> String:
	var description := func(objective: Resource) -> String: return objective.description
	return ", ".join(quest.get_active_objectives().map(description))
