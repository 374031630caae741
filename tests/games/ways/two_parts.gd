extends "tiled.gd"
## Rooms with no doors, left by their edges. The yard is in two parts, joined only by the lane.

var _well: Node


func _ready() -> void:
	_well = add_trigger("Well", Vector2(100, 290), finish)
	player.position = Vector2(100, 80)
	_enter("yard")


func _process(_delta: float) -> void:
	if player.position.x > 640 or player.position.x < 0:
		player.position.x = 24 if area == "yard" else 616
		_enter("lane" if area == "yard" else "yard")


func _enter(room: String) -> void:
	area = room
	layer.clear()
	wall_in(Vector2i(40, 23))
	fill(Rect2i(0, 11, 40, 1), room == "yard")
	fill(Rect2i(0, 11, 1, 1))
	fill(Rect2i(39, 11, 1, 1))
	for row: int in [3, 16]:
		fill(Rect2i(39 if room == "yard" else 0, row, 1, 4), false)
	layer.update_internals()
	_well.visible = room == "yard"
	_well.monitoring = room == "yard"
	goals = [{"at": _well if room == "yard" else null, "area": "yard"}]
