extends Button
## A button whose click turns the screen magenta, unless its script saw more than one press.

var _presses := 0


func _ready() -> void:
	text = "Ring"
	position = Vector2(20, 220)
	size = Vector2(160, 120)


func _input(event: InputEvent) -> void:
	_presses += int(event is InputEventMouseButton and event.is_pressed())


func _pressed() -> void:
	if _presses == 1:
		RenderingServer.set_default_clear_color(Color.MAGENTA)
