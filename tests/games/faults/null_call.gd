extends "../kit/flat.gd"

var _bell: Node


func _ready() -> void:
	_bell = null if broken else self
	goals = [{"use": add_thing("Rope", Vector2(300, 100), _pull)}]


func _pull() -> void:
	_ring()


func _ring() -> void:
	_bell.finish()
