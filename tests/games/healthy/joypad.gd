extends "../kit/flat.gd"


func _ready() -> void:
	for action: String in ["move_left", "move_right", "move_up", "move_down"]:
		var stick := InputEventJoypadMotion.new()
		stick.axis = JOY_AXIS_LEFT_X if action in ["move_left", "move_right"] else JOY_AXIS_LEFT_Y
		stick.axis_value = -1 if action in ["move_left", "move_up"] else 1
		_bind(action, stick)
	var button := InputEventJoypadButton.new()
	button.button_index = JOY_BUTTON_X
	_bind("interact", button)
	goals = [{"use": add_thing("Lever", Vector2(300, 100), finish)}]


func _bind(action: String, event: InputEvent) -> void:
	InputMap.action_erase_events(action)
	InputMap.action_add_event(action, event)
