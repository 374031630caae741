extends Node

const TEA := ["Are you missing a large gem?", "I found it", "It sounds like", "I'd like that"]
## For each stage: the zone, who is there, and what to say.
const ERRANDS := {
	"start": ["a3", "Wizard", "Not exactly..."],
	"potions": ["b4", "Buttercup", "[Give Buttercup a potion]"],
	"cow cured": ["b3", "Goblin", []],
	"stick": ["d4", "Beehive", "[Poke the hive]"],
	"honey": ["c3", "Bear", "[Wake the bear with honey]"],
	"bear gone": ["c5", "DroppedItem", []],
	"gem": ["e2", "OldMan", TEA],
}


func stages() -> Array:
	return ERRANDS.keys() + ["ending"]


func stage() -> String:
	var quests: Node = Global.quest_manager
	var passed := [
		quests.is_quest_started("Wizard"),
		quests.is_quest_started("Goblin"),
		quests.is_quest_completed("Goblin"),
		quests.is_quest_started("Beehive"),
		quests.is_quest_completed("Bear"),
		Global.inventory_data.has_item("Gem"),
		area() == "ending",
	]
	return stages()[passed.rfind(true) + 1]


func area() -> String:
	var scene := get_tree().current_scene
	return scene.scene_file_path.get_file().get_basename() if scene else ""


func goals() -> Array:
	var errand: Array = ERRANDS.get(stage(), ERRANDS["gem"])
	var who := get_tree().current_scene.find_child(errand[1]) if area() == errand[0] else null
	return [{"at" if stage() == "bear gone" else "use": who, "area": errand[0], "via": errand[2]}]
