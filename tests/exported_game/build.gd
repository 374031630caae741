extends Node
## Holds what the game finds out about the build that it runs in.

const TAGS := ["editor", "debug", "release", "template", "demo", "store", "pc"]

var tags := ",".join(TAGS.filter(OS.has_feature))
var is_debug := OS.is_debug_build()
var prices: String = ProjectSettings.get_setting_with_override("story/prices")
var server: String = ProjectSettings.get_setting_with_override("story/server")
var packed := FileAccess.get_file_as_string("res://data/packed.txt").strip_edges()
var stamp := FileAccess.get_file_as_string("res://stamp.txt")
var has_script_file := FileAccess.file_exists("res://build.gd")
var scripts := ",".join(Array(DirAccess.get_files_at("res://")).filter(_is_this_script))
var is_contained := "/perfil/" in OS.get_executable_path()
var roll := RandomNumberGenerator.new().randi()


func _is_this_script(file: String) -> bool:
	return file.begins_with("build.")
