extends "tiled.gd"
## A thousand tiles square. The goal is near, behind a wall whose only gap is far away.


func _ready() -> void:
	player.add_child(Camera2D.new())
	wall_in(Vector2i(1000, 1000))
	fill(Rect2i(150, 0, 1, 1000))
	fill(Rect2i(150, 400, 1, 5), false)
	goals = [{"at": add_trigger("Well", Vector2(2600, 180), finish)}]
