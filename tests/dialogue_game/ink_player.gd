extends Node
## Has the signals of inkgd's player. story/hall.ink.json is what ink's compiler makes of hall.ink.

signal continued(text: String, tags: Array)
signal prompt_choices(choices: Array)


class InkFile:
	extends Resource

	var json: String


## It stands for a piece of text and for a choice.
class Content:
	extends RefCounted

	var is_non_whitespace := true
	var parent := "a container"
	var path: String
	var source_path: String

	func _init(place: String) -> void:
		path = place
		source_path = place


class Story:
	extends RefCounted

	var state := {}


var ink_file: InkFile

var _story := Story.new()
var _loader := preload("loader.gd").new("json", _load)


func _exit_tree() -> void:
	ResourceLoader.remove_resource_format_loader(_loader)


## Takes the paths of what ink's runtime has in its output, and of its choices.
func play(file: String, output: Array, choices: Array) -> void:
	ink_file = load(file)
	_story.state = {
		"output_stream": output.map(Content.new), "current_choices": choices.map(Content.new)
	}
	continued.emit("", [])


func _load(source: String) -> InkFile:
	var file := InkFile.new()
	file.json = source
	return file
