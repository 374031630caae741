extends "../kit/flat.gd"
## The counter's node is in the middle of the room, and its shape is behind a table.


func _ready() -> void:
	add_wall("Table", Rect2(400, 0, 20, 280))
	var counter := add_thing("Counter", Vector2(200, 180), finish)
	counter.get_child(0).position = Vector2(320, -120)
	goals = [{"use": counter}]
