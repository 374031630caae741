extends Node
## Saves by itself, and resumes on boot.

const FILE: String = "user://autosave.cfg"

var has_key: bool = false
var has_leave: bool = false


func is_saved() -> bool:
	return FileAccess.file_exists(FILE)


func save() -> void:
	if ConfigFile.new().save(FILE) != OK:
		push_error("The game could not be saved.")
