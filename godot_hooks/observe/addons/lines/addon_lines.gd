extends RefCounted
## The lines of dialogue that a game has written for one addon, and which of them are shown.
##
## Both come from the addon: the lines from its parser, and those shown from its signals. A line is
## known by its place in the parsed script, so its markup and its language do not matter.

## The addon has given this line or reply to the game. An id that no line has means nothing.
signal shown(id: String)

const PtSourceText := preload("source_text.gd")

var _files_by_suffix := {}


## Called once, before the addon's autoload or the main scene is ready.
func listen(_autoload: Node) -> void:
	pass


## The game's scripts for this addon.
func files() -> Array:
	return []


## The twins of ScriptLine in core/coverage.py, in the order in which they are written.
func lines_in(_file: String) -> Array[Dictionary]:
	return []


func _id(file: String, place: Variant) -> String:
	return "%s:%s" % [file.trim_prefix("res://"), place]


## [param source] is what [method PtSourceText.find] gave.
func _line(file: String, place: Variant, source: Dictionary, fields: Dictionary) -> Dictionary:
	var unplaced := {"id": _id(file, place), "file": file.trim_prefix("res://"), "line": 0}
	return unplaced.merged(source, true).merged(fields)


## The name of a title or a knot, after that of its file if the game has several.
func _passage(file: String, part: String) -> String:
	if part.is_empty():
		return _name_of(file)
	return part if files().size() == 1 else "%s/%s" % [_name_of(file), part]


## Without its extensions, and with its folders only if another file has the same name.
func _name_of(file: String) -> String:
	var name := file.get_file()
	var namesakes := files().filter(func(it: String) -> bool: return it.get_file() == name)
	var path := file.trim_prefix("res://") if namesakes.size() > 1 else name
	return path.get_basename().trim_suffix(".ink")


func _files_ending(suffix: String) -> Array:
	if not _files_by_suffix.has(suffix):
		_files_by_suffix[suffix] = _files_in("res://", suffix)
	return _files_by_suffix[suffix]


## Addons' own examples are left out. As in the editor, only a subfolder can be ignored.
func _files_in(folder: String, suffix: String) -> Array:
	var found := {}
	for name: String in DirAccess.get_files_at(folder):
		# An exported game has only these in the place of its resources.
		name = name.trim_suffix(".import").trim_suffix(".remap")
		if name.ends_with(suffix):
			found[folder.path_join(name)] = true
	var all := found.keys()
	for name: String in DirAccess.get_directories_at(folder):
		var inner := folder.path_join(name)
		var is_ignored := FileAccess.file_exists(inner.path_join(".gdignore"))
		if not (is_ignored or name == "addons" or name.begins_with(".")):
			all += _files_in(inner, suffix)
	return all
