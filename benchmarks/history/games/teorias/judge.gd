extends Node
## Names how far the play is, by the scene, the day and the flags of three talks.

const SCENES: Dictionary = {"menu": "menu", "House": "house", "game": "town", "dia_1a": "paper"}

## A build that skips the speech has lost the start of its story, and gets no further than "house".
var _saw_speech := false


func stage() -> String:
	var scene := get_tree().current_scene
	var flags := get_node_or_null("/root/Global")
	var story := get_node_or_null("/root/GameManager")
	if scene == null or flags == null or story == null:
		return ""
	var file := scene.scene_file_path.get_file().get_basename()
	if file == "cinematica1":
		_saw_speech = true
		return "speech"
	if not _saw_speech and file not in ["menu", "House"]:
		return ""
	if not flags.get("dia1_hablar_yerik"):
		return SCENES.get(file, "")
	if not flags.get("dia1_hablar_medico"):
		return "miner"
	var on_day_2 := "miner_again" if flags.get("dia2_hablar_yerik") else "day_2"
	return on_day_2 if story.get("dia") == 2 else "doctor"


func stages() -> Array:
	return ["menu", "house", "speech", "town", "paper", "miner", "doctor", "day_2", "miner_again"]
