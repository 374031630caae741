extends "box.gd"
## A box with the groups, signals and habits by which Dialogic or Dialogue Manager is known.

const SILENCE := 1.5
const DEAF_SECONDS := 0.5


class Hub:
	extends Node

	signal timeline_started
	signal event_handled(event: Resource)

	var current_timeline: Resource
	var paused := false


class Manager:
	extends Node

	signal dialogue_started(resource: Resource)
	signal got_dialogue(line: RefCounted)
	signal dialogue_ended(resource: Resource)


class Line:
	extends RichTextLabel

	var dialogue_line: RefCounted


var next_action := &"inventory"

var _hub := Hub.new()
var _manager := Manager.new()
var _deaf := false


func _ready() -> void:
	super()
	name = "Overlay"
	ProjectSettings.set_setting("dialogic/text/input_action", next_action)
	add_child(_manager if "dialogic" in quirks else _hub)
	get_tree().root.add_child.call_deferred(_hub if "dialogic" in quirks else _manager)


func _input(event: InputEvent) -> void:
	if event.is_action_pressed(next_action):
		paged.emit()


func open() -> void:
	_hub.current_timeline = Resource.new()
	_hub.timeline_started.emit()
	_manager.dialogue_started.emit(null)
	await rest()


func close() -> void:
	super()
	_hub.current_timeline = null
	_manager.dialogue_ended.emit(null)


func rest() -> void:
	_panel.hide()
	await get_tree().create_timer(SILENCE).timeout


func offer(speaker: String, text: String, replies: Array) -> int:
	_deaf = true
	get_tree().create_timer(DEAF_SECONDS).timeout.connect(func() -> void: _deaf = false)
	return await super(speaker, text, ["Exit"] + replies.slice(1))


func _type(speaker: String, text: String) -> void:
	_hub.event_handled.emit(null)
	_manager.got_dialogue.emit(null)
	await super(speaker, text)


func _new_line() -> Control:
	if "manager" in quirks:
		return Line.new()
	var line := RichTextLabel.new()
	line.add_to_group("dialogic_dialog_text")
	line.gui_input.connect(_on_panel_input)
	_speaker.add_to_group("dialogic_name_label")
	return line


func _new_reply(text: String, index: int) -> Button:
	var button := Button.new()
	button.text = text
	button.pressed.connect(_reply.bind(index))
	if "manager" in quirks:
		button.set_meta("response", index)
	else:
		button.add_to_group("dialogic_choice_button")
	return button


func _reply(index: int) -> void:
	if not _deaf:
		answered.emit(index)
