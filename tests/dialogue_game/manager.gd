extends Node
## Has the signals and the compiled files of Dialogue Manager, for a small part of its syntax.

signal got_dialogue(line: Line)
signal dialogue_ended(resource: Resource)


class Compiled:
	extends Resource

	var titles := {}
	var lines := {}


class Line:
	extends RefCounted

	var id: String
	var type := "dialogue"
	var translation_key: String
	var text_replacements: Array
	var extra_game_states := []
	var responses := []
	var is_allowed := true


var _loader := preload("loader.gd").new("dialogue", _compile)


func _exit_tree() -> void:
	ResourceLoader.remove_resource_format_loader(_loader)


## Release 2 does not say which file a line is from.
func line_at(resource: Compiled, id: String, is_release_2 := false) -> Line:
	var line := Line.new()
	line.id = id
	line.translation_key = resource.lines[id]["text"]
	line.text_replacements = resource.lines[id]["text_replacements"]
	line.extra_game_states = [] if is_release_2 else [{"self": resource}]
	return line


func _compile(source: String) -> Compiled:
	var compiled := Compiled.new()
	var rows := source.split("\n", false)
	for index: int in rows.size():
		var type: String = {"~": "title", "-": "response", "=": "goto"}.get(rows[index][0], "dialogue")
		var text := rows[index].trim_prefix("- ")
		compiled.lines[str(index)] = {"type": type, "text": text, "text_replacements": []}
		if type == "title":
			compiled.lines[str(index)].erase("text")
			compiled.titles[text.trim_prefix("~ ")] = str(index + 1)
	return compiled
