extends Control
## Plays a little of a timeline and of an ink story as soon as it is ready, and then a conversation
## that the player steers. What it puts on screen is in another language than the scripts.

const WORDS := {"1": "Olá, Robin.", "2": "Novidades?", "4": "Ficar aqui", "5": "Ir embora"}

var has_news := false

var _market: Resource = load("res://story/market.dialogue")
var _box := VBoxContainer.new()
var _line := Label.new()


func _ready() -> void:
	Timelines.play("res://story/porch.dtl")
	var output := ["hall.0.0", "hall.0.2", "hall.0.9.b.0"]
	get_node("/root/__InkRuntime").play("res://story/hall.ink.json", output, ["hall.0.12.11"])
	var twins := [load("res://story/bo.dialogue"), load("res://story/twin.dialogue")]
	Manager.got_dialogue.emit(Manager.line_at(twins[1], "1", true))
	_box.name = "DialogueBox"
	_box.add_child(_line)
	add_child(_box)
	_ask()


func _ask() -> void:
	for button: Node in _box.get_children().slice(1):
		_box.remove_child(button)
		button.queue_free()
	var line: RefCounted = Manager.line_at(_market, "1")
	_line.text = WORDS["1"]
	for id: String in ["2", "3", "4", "5"]:
		var response: RefCounted = Manager.line_at(_market, id)
		response.is_allowed = id != "3" and not (id == "2" and has_news)
		line.responses.append(response)
		if response.is_allowed:
			var button := Button.new()
			button.text = WORDS[id]
			button.pressed.connect(_answer.bind(id))
			_box.add_child(button)
	Manager.got_dialogue.emit(line)


func _answer(id: String) -> void:
	if id == "5":
		_end()
		return
	if id == "2":
		has_news = true
		Manager.got_dialogue.emit(Manager.line_at(_market, "7"))
	_ask()


func _end() -> void:
	var page := Label.new()
	page.name = "Ending"
	page.text = "The end"
	get_tree().root.add_child(page)
	get_tree().current_scene = page
	queue_free()
