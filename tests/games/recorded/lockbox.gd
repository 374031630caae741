extends Control
## A row of questions, each with one button that goes on and one that spoils the box.
##
## The background's red tells how many are answered, and its green that the box is spoilt. With
## EDIT=relocked, the fourth question is another.

var answered := 0
var is_spoilt := false

var _paper := ColorRect.new()
var _line := Label.new()


func _ready() -> void:
	var questions := ["Dust", "Lift", "Turn", "Open", "Read"]
	if OS.get_environment("EDIT") == "relocked":
		questions[3] = "Slide"
	_put(_paper, "Paper", Rect2(0, 0, 640, 360))
	_put(_line, "Line", Rect2(20, 20, 200, 30))
	_add_button("Smash", Vector2(20, 220)).pressed.connect(func() -> void: is_spoilt = true)
	for question: String in questions:
		_line.text = "Will you %s it?" % question.to_lower()
		# Each has its own node, place and words, so that none can be taken for another.
		var button := _add_button(question, Vector2(200 if question == "Slide" else 20, 120))
		button.reparent(_paper if question == "Slide" else self)
		await button.pressed
		button.queue_free()
		answered += 1
	_line.text = "The box is empty."


func _process(_delta: float) -> void:
	_paper.color = Color8(20 * answered, 60 * int(is_spoilt), 80)


## Only a hotkey of the recorder that got through would do this.
func _input(event: InputEvent) -> void:
	is_spoilt = is_spoilt or (event is InputEventKey and event.pressed)


func _add_button(text: String, place: Vector2) -> Button:
	var button := Button.new()
	button.text = text
	button.focus_mode = FOCUS_NONE
	_put(button, text, Rect2(place, Vector2(120, 40)))
	return button


func _put(control: Control, title: String, rect: Rect2) -> void:
	control.name = title
	add_child(control)
	control.position = rect.position
	control.size = rect.size
