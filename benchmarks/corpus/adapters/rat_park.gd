extends Node

## [the flag or item that ends the stage, room, thing, verb, item in hand, replies]
const STEPS := {
	"cage": ["looked_at_cage", "MainCage", "CageDoor", "Look At", "", []],
	"bottle": ["bottle_rat_dead", "MainCage", "CharacterRat1*", "Talk To", "", []],
	"glyph": ["got_glyphX", "CultRoom", "CharacterNibbles*", "Talk To", "", ["x."]],
	"scraps": ["talk_scraps", "CheeseRoom", "CharacterScraps*", "Talk To", "", []],
	"screw": ["remove_screw", "MainCage", "Screw", "", "GlyphX", []],
	"cap": ["HighlighterCap", "CultRoom", "Highlighter", "Open", "", []],
	"hook": ["GlyphW", "CultRoom", "CharacterNibbles*", "Talk To", "", ["w."]],
	"tip": ["HighlighterTip", "CultRoom", "Highlighter", "", "GlyphW", []],
	"light": ["used_highlighter", "WheelRoom", "CharacterLightbulb*", "", "HighlighterTip", []],
	"battery": ["Battery", "CheeseRoom", "Battery", "Pull", "", []],
	"charge": ["charged_battery", "WheelRoom", "Battery", "", "Battery", []],
	"socket": ["scraps_dead", "CheeseRoom", "Socket", "", "Battery", []],
	"body": ["move_scraps", "CheeseRoom", "CharacterScraps*", "Pull", "", []],
}


func stage() -> String:
	if area() in ["", "Title", "End"]:
		return area().to_lower()
	var done := STEPS.values().map(func(it): return bool(it[0] in I.items or Globals.get(it[0])))
	return (STEPS.keys() + ["door"])[done.rfind(true) + 1]


func stages() -> Array:
	return ["title"] + STEPS.keys() + ["door", "end"]


func area() -> String:
	return R.current.script_name if is_instance_valid(R.current) else ""


func goals() -> Array:
	if stage() in ["", "title", "end"]:
		return [{"use": get_tree().root.find_child("Start", true, false)}]
	var step: Array = STEPS.get(stage(), ["", "MainCage", "CageDoor", "Look At", "", []])
	var thing := R.current.find_child(step[2], true, false) if area() == step[1] else null
	return [{"use": thing, "area": step[1], "verb": step[3], "hand": step[4], "via": step[5]}]
