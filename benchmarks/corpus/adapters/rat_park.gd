extends Node

## Each stage lasts until its flag is set: [flag, room, what to use, item in hand].
const STEPS := {
	"cage": ["looked_at_cage", "MainCage", "CageDoor", ""],
	"bottle": ["bottle_rat_dead", "MainCage", "CharacterRat1*", ""],
	"glyph": ["got_glyph1", "CultRoom", "CharacterNibbles*", ""],
	"scraps": ["talk_scraps", "CheeseRoom", "CharacterScraps*", ""],
	"screw": ["remove_screw", "MainCage", "Screw", "GlyphX"],
	"light": ["used_highlighter", "WheelRoom", "CharacterLightbulb*", "HighlighterTip"],
	"charge": ["charged_battery", "WheelRoom", "Battery", "Battery"],
	"socket": ["scraps_dead", "CheeseRoom", "Socket", "Battery"],
	"body": ["move_scraps", "CheeseRoom", "CharacterScraps*", ""],
}


func stage() -> String:
	if area() in ["", "Title", "End"]:
		return area().to_lower()
	for step: String in STEPS:
		if not Globals.get(STEPS[step][0]):
			return step
	return "door"


func stages() -> Array:
	return ["title"] + STEPS.keys() + ["door", "end"]


func area() -> String:
	return R.current.script_name if is_instance_valid(R.current) else ""


func goals() -> Array:
	if stage() in ["", "title", "end"]:
		return [{"use": get_tree().root.find_child("Start", true, false)}]
	var step: Array = STEPS.get(stage(), ["", "MainCage", "CageDoor", ""])
	var thing := R.current.find_child(step[2], true, false) if area() == step[1] else null
	return [{"use": thing, "area": step[1], "hand": step[3]}]


func items() -> Array:
	return I.items


func hand() -> String:
	return I.active.script_name if is_instance_valid(I.active) else ""
