extends "../kit/flat.gd"

var _shop: Control


func _ready() -> void:
	add_button(add_menu("Toolbar"), "Map", func() -> void: pass).focus_mode = Control.FOCUS_NONE
	goals = [{"use": add_thing("Counter", Vector2(300, 100), _open)}]


func _open() -> void:
	locks = 1
	_shop = add_menu("Shop")
	_shop.position.x = 400
	add_button(_shop, "Exit", _shut)
	goals = [{"at": add_trigger("Gate", Vector2(560, 200), finish)}]


func _shut() -> void:
	_shop.queue_free()
	locks = 0
