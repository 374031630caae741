extends "../kit/flat.gd"


func _ready() -> void:
	goals = [{"use": add_thing("Lever", Vector2(300, 100), _pull)}]


func _pull() -> void:
	while is_inside_tree():
		locks += 1
