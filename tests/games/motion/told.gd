extends "adapter.gd"
## Tells the bot about the fence that the game's script enforces.


func passable(from: Vector2, to: Vector2) -> bool:
	var fence := Rect2(190, 120, 20, 120).grow(12.0)
	return fence.has_point(from) or not fence.has_point(to)
