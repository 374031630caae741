extends "../kit/flat.gd"

var _door: Area2D


func _ready() -> void:
	_door = add_trigger("Door", Vector2(400, 60), _leave, preload("../kit/door.gd"))
	_door.target_scene = "" if broken else "cellar"
	things = [{"node": _door, "to": "cellar"}]
	goals = [{"at": "cellar"}]


func _leave() -> void:
	if _door.target_scene:
		area = _door.target_scene
		finish()
