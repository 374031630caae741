extends RefCounted
## Draws a coarse map of the level round the player. It mirrors Chart in core/skills.py.

const PtBody := preload("body.gd")
const PtLocate := preload("../core/locate.gd")

const CELLS := 96
const MARGIN_BODIES := 10.0
const WALL := "#"
const REACHED := "."


## Returns a map that includes [param landmarks], and marks [param reached] as searched ground.
static func draw(body: PtBody, landmarks: Array, reached: PackedVector3Array) -> Dictionary:
	var here := body.at()
	var box := Rect2(_on_map(here, body.view), Vector2.ZERO)
	for place: Vector3 in landmarks + Array(reached):
		box = box.expand(_on_map(place, body.view)) if place.is_finite() else box
	box = box.grow(body.radius * MARGIN_BODIES)
	var cell := maxf(box.size.x, box.size.y) / CELLS
	var rows := []
	for row: int in ceili(box.size.y / cell):
		var marks := PackedStringArray()
		for column: int in ceili(box.size.x / cell):
			var point := box.position + Vector2(column + 0.5, row + 0.5) * cell
			marks.append(WALL if _is_solid(body, point, here.y, cell) else " ")
		rows.append(marks)
	for place: Vector3 in reached:
		var at := Vector2i((_on_map(place, body.view) - box.position) / cell)
		rows[at.y][at.x] = REACHED
	var lines := rows.map(func(marks: PackedStringArray) -> String: return "".join(marks))
	return {"corner": [box.position.x, box.position.y], "cell": cell, "rows": lines}


static func _on_map(place: Vector3, view: PtLocate.PtView) -> Vector2:
	return Vector2(place.x, -place.y if view == PtLocate.PtView.SIDE else place.z)


## Returns whether a cell has a wall in it. Rays cross the cell, to find thin walls too.
static func _is_solid(body: PtBody, point: Vector2, ground: float, cell: float) -> bool:
	var is_side_on := body.is_side_on
	var place := Vector3(point.x, ground + body.height * 0.5, point.y)
	place = Vector3(point.x, -point.y, 0.0) if is_side_on else place
	for axis: Vector3 in [Vector3.RIGHT, Vector3.UP if is_side_on else Vector3.BACK]:
		if body.ray(place - axis * cell / 2, place + axis * cell / 2):
			return true
	return body.object_at(place) != null
