extends "story.gd"
## A place with no player, whose things answer the pointer.


## Its origin is the corner of the screen, far from its shape.
func add_hotspot(title: String, middle: Vector2, on_input: Callable) -> Area2D:
	var outline := CollisionPolygon2D.new()
	outline.polygon = [
		middle + Vector2(-30, 20), middle + Vector2(0, -30), middle + Vector2(30, 20)
	]
	var hotspot := Area2D.new()
	hotspot.name = title
	hotspot.add_child(outline)
	hotspot.input_event.connect(
		func(_viewport: Node, event: InputEvent, _shape: int) -> void:
			if event is InputEventMouseButton:
				on_input.call(event)
	)
	add_child(hotspot)
	return hotspot
