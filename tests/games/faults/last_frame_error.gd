extends "../kit/flat.gd"

var _fanfare: Node


func _ready() -> void:
	_fanfare = null if broken else self
	goals = [{"use": add_thing("Rope", Vector2(300, 100), _pull)}]


func _pull() -> void:
	finish()
	_fanfare.set_process(true)
