extends "../kit/flat.gd"

var _door: Area2D


func _ready() -> void:
	_door = add_trigger("Door", Vector2(400, 60), _leave)
	things = [{"node": _door, "to": "cellar"}]
	goals = [{"at": "cellar"}]


func _leave() -> void:
	area = "attic" if broken else "cellar"
	things = []
	_door.queue_free()
	if not broken:
		finish()
