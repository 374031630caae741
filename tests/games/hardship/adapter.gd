extends Node
## Reaches "end" on frame 600, and gives the bad answer that ANSWER names.

var _answer := OS.get_environment("ANSWER")


func stage() -> String:
	return "end" if Engine.get_process_frames() >= 600 else "start"


func mode() -> String:
	return "busy"


func goals() -> Array:
	var goal := {"at": Vector2(NAN, 1)}
	if _answer == "cyclic goal":
		goal = {"have": {}}
		goal["have"]["wood"] = goal
	return [goal] if _answer.ends_with("goal") else []


func items() -> Dictionary:
	var held := {"coin": NAN if _answer == "nan count" else 1.0}
	for number: int in 100_000 if _answer == "huge table" else 0:
		held[str(number)] = 1
	return held


func facts() -> Dictionary:
	if _answer != "wild facts":
		return {}
	var ring := []
	ring.append_array([ring, ring])
	return {"ring": ring, "text": "x".repeat(20_000_000), "list": range(1_000_000), "luck": NAN}
