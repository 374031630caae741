extends "adapter.gd"
## Gives the bot a route of its own, by the room's far corner.


func path(_from: Vector2, to: Vector2) -> Array:
	return [Vector2(100, 340), Vector2(500, 340), to]
