extends Control
## A few questions in a row. FIRST names the first, and DEAD a reply or button that does nothing.

## For each question, where its replies lead. Those on a form are buttons of a menu.
const QUESTIONS := {
	"Which bank?": {"Near": "quit", "Far": "Will you cross?"},
	"Will you cross?": {"Swim": "end", "Row": "end"},
	"Anything else?": {"Any news?": "The river is high.", "Farewell": "end"},
	"The river is high.": {"I see": "Anything else?"},
	"form": {"Easy": "form", "Hard": "form", "Play": "end"},
	"title": {"Continue": "end", "New game": "end"},
	"doors": {"Red door": "end", "Blue door": "end"},
}

var _box: VBoxContainer


func _ready() -> void:
	_show(OS.get_environment("FIRST"))


func _show(question: String) -> void:
	if _box:
		remove_child(_box)
		_box.queue_free()
	if question == "quit":
		get_tree().quit()
	elif question == "end":
		var page := Node.new()
		page.name = "end"
		get_tree().root.add_child(page)
		get_tree().current_scene = page
	else:
		_ask(question)


func _ask(question: String) -> void:
	_box = VBoxContainer.new()
	_box.name = "Menu"
	if " " in question:
		_box.name = "DialogueBox"
		var line := Label.new()
		line.text = question
		_box.add_child(line)
	add_child(_box)
	for text: String in QUESTIONS[question]:
		var button := Button.new()
		button.name = text.validate_node_name()
		button.text = text
		button.pressed.connect(_answer.bind(text, QUESTIONS[question][text]))
		_box.add_child(button)
	# A key that pages a line would press this one.
	_box.get_child(-1).grab_focus()


func _answer(text: String, question: String) -> void:
	if text != OS.get_environment("DEAD"):
		_show.call_deferred(question)
