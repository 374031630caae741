extends "wait.gd"

const LEVEL := "res://stand_ins/level.tscn"


func _wait() -> void:
	ResourceLoader.load_threaded_request(LEVEL, "", true)
	var polls := 0
	while ResourceLoader.load_threaded_get_status(LEVEL) != ResourceLoader.THREAD_LOAD_LOADED:
		polls += 1
		await get_tree().process_frame
	seen.polls = polls
	seen.loaded = _add(ResourceLoader.load_threaded_get(LEVEL).instantiate()).name
