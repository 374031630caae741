extends "../kit/flat.gd"
## The goal lies in a walled-off room, and only a door that nothing lists leads there.


func _ready() -> void:
	add_wall("Divide", Rect2(200, 0, 20, 360))
	add_trigger("Door", Vector2(100, 60), func() -> void: player.position = Vector2(580, 300))
	goals = [{"use": add_thing("Chest", Vector2(560, 80), finish)}]
