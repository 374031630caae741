extends "../kit/flat.gd"


func _ready() -> void:
	goals = [{"use": add_thing("Lever", Vector2(300, 100), finish)}]


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_released("interact") and not _near.is_empty():
		finish()
