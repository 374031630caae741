extends "../kit/flat.gd"


func _ready() -> void:
	goals = [{"use": add_thing("Lever", Vector2(300, 100), _pull)}]


func _pull() -> void:
	# The loop calls no method. A call takes a lock that Godot's crash handler needs too, so one
	# time in ten the handler would wait for ever, and print no stack.
	while locks >= 0:
		locks += 1
