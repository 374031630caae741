extends Object
## Makes the editor's engine answer as a release build does, while it plays an export.
##
## It logs each line of the game that gets a different answer than it would in the project.

const PtNotes := preload("../../core/notes.gd")
const PtShared := preload("../../core/shared.gd")

const ROOT := "res://"


static func is_debug_build() -> bool:
	_note("asks for OS.is_debug_build(), which is false in a release")
	return false


static func has_feature(tag: String) -> bool:
	var changed: Dictionary = PtShared.config["export"]["features"]
	if not changed.has(tag):
		return OS.has_feature(tag)
	_note('asks for the feature "%s", which is %s in the export' % [tag, changed[tag]])
	return changed[tag]


## Replaces an assert(). [param work] is a call inside the assert that may change the game.
static func skip_assert(work: String) -> void:
	if not work.is_empty():
		_note("has %s inside assert(), which a release leaves out" % work)


## Returns the path for FileAccess to read.
static func file(path: String) -> String:
	if not FileAccess.file_exists(_in_project(path)):
		return path
	if FileAccess.file_exists(path + ".remap"):
		_note("reads %s as a file, but in the export only ResourceLoader finds it" % path)
		# The script's source is beside the pack for the engine's sake, but a player has no such file.
		return path + ".absent"
	if not FileAccess.file_exists(path):
		_note("reads the file %s, which the export leaves out" % path)
	return path


## Checks and returns the argument of a method named load or exists, which may be a path.
static func resource(path: Variant) -> Variant:
	if path is String and FileAccess.file_exists(_in_project(path)):
		if not (FileAccess.file_exists(path) or ResourceLoader.exists(path)):
			_note("asks for %s, which the export leaves out" % path)
	return path


## Returns the path for DirAccess to list.
static func folder(path: String) -> String:
	var original := _in_project(path)
	if original.is_empty() or not DirAccess.dir_exists_absolute(original):
		return path
	var is_there := DirAccess.dir_exists_absolute(path)
	var listed := DirAccess.get_files_at(path) if is_there else PackedStringArray()
	for name: String in DirAccess.get_files_at(original):
		if name not in listed and name.get_extension() not in ["uid", "import"]:
			var difference := "leaves out " + path.path_join(name)
			for other: String in [name + ".remap", name + ".import"]:
				difference = "lists %s as %s" % [name, other] if other in listed else difference
			_note("opens the folder %s, where the export %s" % [path, difference])
			break
	return path


## Returns the same path in the unexported project, or "" if the path is outside the project.
static func _in_project(path: String) -> String:
	var project: String = PtShared.config["export"]["project"]
	var is_inside := path.begins_with(ROOT) or (path.is_relative_path() and not path.is_empty())
	return project.path_join(path.trim_prefix(ROOT)) if is_inside else ""


static func _note(difference: String) -> void:
	var caller: Dictionary = get_stack().slice(0, 3).back()
	PtNotes.add("export", "%s:%d %s." % [caller["source"], caller["line"], difference])
