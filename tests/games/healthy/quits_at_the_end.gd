extends "../kit/flat.gd"


func _ready() -> void:
	goals = [{"use": add_thing("Lever", Vector2(300, 100), _end)}]


func _end() -> void:
	finish()
	get_tree().quit()
