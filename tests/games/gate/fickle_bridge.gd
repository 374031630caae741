extends "../kit/flat.gd"
## The lever works only after the bell has been rung, which nothing asks for.

var _has_rung := false


func _ready() -> void:
	add_thing("Bell", Vector2(200, 60), func() -> void: _has_rung = true)
	goals = [{"use": add_thing("Lever", Vector2(400, 200), _pull)}]


func _pull() -> void:
	if _has_rung:
		finish()
