extends "addon_reader.gd"
## Reads the quests of the quest-system addon.


func answers() -> Dictionary:
	return {"quest": _quest}


func variables() -> Dictionary:
	var states := {}
	var quests := {}
	for pool: String in ["active", "completed"]:
		for quest: Resource in autoload.get(pool).quests:
			var is_met: bool = pool == "active" and quest.objective_completed
			states[quest.quest_name] = "met" if is_met else pool
			quests[quest.quest_name] = quest
	return {"%s.quests" % autoload.name: states, "%s.progress" % autoload.name: quests}


func _quest() -> String:
	var name_of := func(quest: Resource) -> String: return quest.quest_name
	return ", ".join(autoload.get_active_quests().map(name_of))
