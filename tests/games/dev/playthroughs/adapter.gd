extends Node


func stage() -> String:
	return Diary.stage


func stages() -> Array:
	return Diary.STAGES


func chapter() -> String:
	return "2" if Diary.met_ranger else "1"


func quest() -> String:
	return "Walk to the " + Diary.stage


func goals() -> Array:
	if Diary.stage == "title":
		return [{"choose": "New game"}]
	var place := get_tree().current_scene.get_node_or_null(Diary.stage)
	return [{"at": place}] if place else []
