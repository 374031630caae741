extends Node
## Has the signals and the timelines of Dialogic, for a small part of its syntax.

signal event_handled(event: Event)


class Event:
	extends RefCounted

	var event_name: String
	var event_node_as_text: String
	var text: String
	var name: String


class Timeline:
	extends Resource

	var events := []

	func process() -> void:
		events = events.map(func(it: Variant) -> Event: return _parse(it) if it is String else it)

	func _parse(row: String) -> Event:
		var event := Event.new()
		var names := {"-": "Choice", "label": "Label", "audio": "Audio"}
		event.event_name = names.get(row.get_slice(" ", 0), "Text")
		event.event_node_as_text = row
		event.text = row
		event.name = row.get_slice(" ", 1)
		return event


class Choices:
	extends Node

	signal question_shown(question: Dictionary)


var current_timeline: Timeline
var current_timeline_events := []

var _loader := preload("loader.gd").new("dtl", _load)
var _choices := Choices.new()


func _ready() -> void:
	_choices.name = "Choices"
	add_child(_choices)


func _exit_tree() -> void:
	ResourceLoader.remove_resource_format_loader(_loader)


## Plays a timeline up to the end of its first question.
func play(file: String) -> void:
	current_timeline = load(file)
	current_timeline.process()
	current_timeline_events = current_timeline.events
	var choices := []
	for index: int in current_timeline_events.size():
		var event: Event = current_timeline_events[index]
		if event.event_name == "Choice":
			choices.append({"event_index": index, "disabled": "[if false]" in event.text})
		elif choices.is_empty():
			event_handled.emit(event)
	_choices.question_shown.emit({"choices": choices})
	current_timeline = null


func _load(source: String) -> Timeline:
	var timeline := Timeline.new()
	timeline.events = Array(source.split("\n", false))
	return timeline
