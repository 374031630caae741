extends RefCounted
## What Dialogue Manager and Dialogic 2 tell of a conversation, whatever box a game draws it in.

const DIALOGIC_LINE := &"dialogic_dialog_text"
const DIALOGIC_SPEAKER := &"dialogic_name_label"
const DIALOGIC_REPLY := &"dialogic_choice_button"
const DIALOGIC_QUESTION := &"dialogic_text_input"
const DIALOGIC_KEY := "dialogic/text/input_action"

## Counts the steps of all conversations, so that two like lines in a row differ.
var steps := 0
## The frame of the latest step.
var stepped_at := 0

var _root: Window
var _searched := false
var _dialogic: Node
var _manager_talks := false


func _init(root: Window) -> void:
	_root = root


## Whether a conversation has begun and not ended, even if nothing of it is on screen.
func is_talking() -> bool:
	if not _searched:
		_search()
	if is_instance_valid(_dialogic) and _dialogic.get("current_timeline") != null:
		return not _dialogic.get("paused")
	return _manager_talks


func is_line(label: Node) -> bool:
	return label.is_in_group(DIALOGIC_LINE) or "dialogue_line" in label


func is_speaker(label: Node) -> bool:
	return label.is_in_group(DIALOGIC_SPEAKER)


## Whether it is a part of the form in which the player types an answer.
func is_question(node: Node) -> bool:
	while node is Control and not node.is_in_group(DIALOGIC_QUESTION):
		node = node.get_parent()
	return node is Control


func is_reply(control: Node) -> bool:
	return control.is_in_group(DIALOGIC_REPLY) or control.has_meta("response")


## The input action that pages this label, or "".
func key_for(label: Node) -> String:
	if label != null and label.is_in_group(DIALOGIC_LINE):
		return str(ProjectSettings.get_setting(DIALOGIC_KEY, "dialogic_default_action"))
	while label != null and not "next_action" in label:
		label = label.get_parent()
	return "" if label == null else str(label.get("next_action"))


func _search() -> void:
	_searched = true
	for node: Node in _root.get_children():
		if node.has_signal("event_handled") and "current_timeline" in node:
			_dialogic = node
			_listen(node, "timeline_started", _step)
			_listen(node, "event_handled", _step)
		elif node.has_signal("got_dialogue") and node.has_signal("dialogue_ended"):
			_listen(node, "dialogue_started", _set_manager_talks.bind(true))
			_listen(node, "got_dialogue", _step)
			_listen(node, "dialogue_ended", _set_manager_talks.bind(false))


## The signals' arguments differ from release to release, and none is needed.
func _listen(node: Node, event: String, listener: Callable) -> void:
	for found: Dictionary in node.get_signal_list():
		if found["name"] == event:
			var count: int = found["args"].size()
			node.connect(event, listener.unbind(count) if count > 0 else listener)


func _set_manager_talks(talks: bool) -> void:
	_manager_talks = talks
	_step()


func _step() -> void:
	steps += 1
	stepped_at = Engine.get_process_frames()
