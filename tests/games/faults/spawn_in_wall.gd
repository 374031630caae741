extends "../kit/flat.gd"


func _ready() -> void:
	goals = [{"at": add_trigger("Door", Vector2(200, 60), _enter)}]


func _enter() -> void:
	area = "cellar"
	get_node("Door").queue_free()
	for row: int in 10:
		for column: int in 10:
			add_wall("Rock%d%d" % [row, column], Rect2(320 + column * 16, 120 + row * 16, 16, 16))
	player.position = Vector2(400 if broken else 200, 200)
	goals = [{"at": add_trigger("Stairs", Vector2(60, 300), finish)}]
