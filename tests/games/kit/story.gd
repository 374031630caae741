extends Node
## What the tiny stories share: a stage, goals, a text box and menus. Each has one fault, which is
## there only while `broken` is true.

signal answered(reply: String)

var broken := OS.get_environment("BROKEN") == "1"
var stage := "start"
var stages: Array[String] = ["start", "end"]
var area := "yard"
var goals: Array = []
var things: Array = []
var items := {}
## The player moves only while this is 0.
var locks := 0
var player: Node

var _screen := CanvasLayer.new()
var _box := VBoxContainer.new()
var _line := Label.new()
var _near: Array[Node] = []


func _init() -> void:
	_screen.name = "Screen"
	_screen.process_mode = Node.PROCESS_MODE_ALWAYS
	_box.name = "DialogueBox"
	_box.visible = false
	_box.add_child(_line)
	_screen.add_child(_box)
	add_child(_screen)


func _unhandled_input(event: InputEvent) -> void:
	if not event.is_action_pressed("interact"):
		return
	if _box.visible and _box.get_child_count() == 1:
		answered.emit("")
	elif not _box.visible and not _near.is_empty():
		_near[-1].get_meta("use").call()


func finish() -> void:
	stage = "end"
	goals = []


## Shows a line until it is paged past or answered.
func say(line: String, replies: Array[String] = []) -> String:
	_line.text = line
	_box.show()
	for reply: String in replies:
		add_button(_box, reply, answered.emit.bind(reply))
	var reply: String = await answered
	for button: Node in _box.get_children().slice(1):
		_box.remove_child(button)
		button.queue_free()
	_box.hide()
	return reply


func add_menu(title: String) -> VBoxContainer:
	var menu := VBoxContainer.new()
	menu.name = title
	menu.position = Vector2(240, 120)
	_screen.add_child(menu)
	return menu


func add_button(menu: Node, text: String, on_press: Callable) -> Button:
	var button := Button.new()
	button.name = text
	button.text = text
	button.pressed.connect(on_press)
	menu.add_child(button)
	return button


func add_caption(text: String) -> Label:
	var label := Label.new()
	label.text = text
	label.position = Vector2(20, 300)
	_screen.add_child(label)
	return label


func _make_usable(thing: Node, on_use: Callable) -> void:
	thing.set_meta("use", on_use)
	thing.body_entered.connect(_on_passing.bind(thing, true))
	thing.body_exited.connect(_on_passing.bind(thing, false))


func _on_passing(body: Node, thing: Node, entering: bool) -> void:
	if body == player:
		_near.erase(thing)
		if entering:
			_near.append(thing)
