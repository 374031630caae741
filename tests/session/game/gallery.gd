extends Node2D
## A duck can be hit on only one frame of its flight, so a play must be exact. The bell is broken.

const IN_THE_SIGHTS := 40

var shots := 0
var missed_by := 0

var _flight := -1
var _menu := VBoxContainer.new()
var _sign := Label.new()


func _ready() -> void:
	for handler: Callable in [start, ring]:
		var button := Button.new()
		button.name = handler.get_method()
		button.text = button.name.capitalize()
		button.pressed.connect(handler)
		_menu.add_child(button)
	_sign.position = Vector2(100, 100)
	add_child(_menu)
	add_child(_sign)


func _process(_delta: float) -> void:
	_flight += int(_flight >= 0)


func _input(event: InputEvent) -> void:
	if _flight >= 0 and event.is_action_pressed("ui_up"):
		shots += 1
		missed_by = IN_THE_SIGHTS - _flight
		_sign.text = "The duck is yours" if missed_by == 0 else "Missed"


func start() -> void:
	_menu.hide()
	_sign.text = "Take aim"
	_flight = 0


func ring() -> void:
	get_node_or_null("Bell").show()
