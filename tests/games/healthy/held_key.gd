extends "../kit/flat.gd"

var _held := 0.0


func _ready() -> void:
	goals = [{"use": add_thing("Winch", Vector2(300, 100), func() -> void: pass)}]


func _process(delta: float) -> void:
	_held = _held + delta if _near and Input.is_action_pressed("interact") else 0.0
	if _held > 2:
		finish()
