extends Control
## Plays the branching talk in the file that TALK names. branches.py writes those.

var flags := {}
var asked := 0

var _talk: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(OS.get_environment("TALK")))
var _box := VBoxContainer.new()
var _line := Label.new()


func _ready() -> void:
	_box.name = "DialogueBox"
	_box.add_child(_line)
	add_child(_box)
	_show("start")


func _show(title: String) -> void:
	for button: Node in _box.get_children().slice(1):
		_box.remove_child(button)
		button.queue_free()
	if title.begins_with("ending"):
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
	_show(to)


func _end(title: String) -> void:
	var page := Label.new()
	page.name = title
	page.text = "And so it was."
	get_tree().root.add_child(page)
	get_tree().current_scene = page
	queue_free()
