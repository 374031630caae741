extends Control
## Plays the branching talk in the file that TALK names. branches.py writes those.

const Purse := preload("purse.gd")

var flags := {}
var is_muted := false
var asked := 0

var _talk: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(OS.get_environment("TALK")))
var _box := VBoxContainer.new()
var _line := Label.new()


func _ready() -> void:
	_box.name = "DialogueBox"
	_box.add_child(_line)
	add_child(_box)
	for number: int in int(_talk.get("padding", 0)):
		flags[number] = false
	if _talk.get("toolbar", false):
		_add_a_toolbar()
	if _talk.get("cheat", false):
		var key := InputEventKey.new()
		key.physical_keycode = KEY_N
		InputMap.add_action("onwards")
		InputMap.action_add_event("onwards", key)
	_show("start")


func _input(event: InputEvent) -> void:
	if InputMap.has_action("onwards") and event.is_action_pressed("onwards"):
		_end("ending_skipped")


func _add_a_toolbar() -> void:
	var actions := {"Hush": func() -> void: is_muted = not is_muted, "Ping": print.bind("ping")}
	for label: String in actions:
		var button := Button.new()
		button.text = label
		button.pressed.connect(actions[label])
		_box.add_child(button)
		button.add_to_group("toolbar")


func _show(title: String) -> void:
	for button: Node in _box.get_children().slice(1):
		if not button.is_in_group("toolbar"):
			_box.remove_child(button)
			button.queue_free()
	if title == "missing":
		get_tree().change_scene_to_file("res://branching/tunnel.tscn")
	elif title.begins_with("ending") or title == "chapter":
		_end(title)
	elif title == "quit":
		get_tree().quit()
	elif title == "error":
		get_node_or_null("Nobody").queue_free()
	elif title == "stall":
		_box.hide()
	else:
		_ask(_talk["questions"][title])


func _ask(question: Dictionary) -> void:
	_line.text = question["text"]
	asked += int(_talk.get("counts", false))
	for reply: Dictionary in question["replies"]:
		var button := Button.new()
		button.text = reply["text"]
		button.pressed.connect(_answer.bind(reply))
		_box.add_child(button)


func _answer(reply: Dictionary) -> void:
	var to: String = reply["to"]
	if reply.has("if") and not flags.has(reply["if"]):
		to = reply["else"]
	if reply.has("sets"):
		flags[reply["sets"]] = true
	if reply.has("clears"):
		flags.erase(reply["clears"])
	if reply.has("forgets"):
		flags.clear()
	if reply.has("spends"):
		Purse.is_empty = true
	if reply.has("pays") and Purse.is_empty:
		to = reply["else"]
	_show(to)


func _end(title: String) -> void:
	var page := Label.new()
	page.name = title
	page.text = "And so it was."
	page.set_script(preload("chapter.gd") if title == "chapter" else null)
	get_tree().root.add_child(page)
	get_tree().current_scene = page
	queue_free()
