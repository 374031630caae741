extends Node


func stages() -> Array:
	return ["start_cutscene", "First_manager", "Second_manager", "Third_manager", "Subtitles"]


func stage() -> String:
	var scene := get_tree().current_scene
	return scene.scene_file_path.get_file().get_basename() if scene else ""


func goals() -> Array:
	if Dialogic.current_state != Dialogic.States.AWAITING_CHOICE:
		return []
	var replies: Array = Dialogic.Choices.get_current_choice_indexes()
	replies.sort_custom(func(a: int, b: int) -> bool: return _stress(a) < _stress(b))
	var calmest: String = Dialogic.current_timeline_events[replies[0]].get_property_translated(
		"text"
	)
	return [{"choose": RegEx.create_from_string("\\[.*?\\]").sub(calmest, "", true).strip_edges()}]


func _stress(reply: int) -> float:
	for event: DialogicEvent in Dialogic.current_timeline_events.slice(reply + 1):
		if event is DialogicEndBranchEvent:
			break
		if event is DialogicSignalEvent and "stress_change" in event.argument:
			return JSON.parse_string(event.argument)["stress_change"]
	return 0.0
