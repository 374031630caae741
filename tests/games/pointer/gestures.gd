extends "../kit/room.gd"
## Three things that no goal names, and each answers one way of clicking.

var _pressed_on := 0


func _ready() -> void:
	add_hotspot("Drawer", Vector2(100, 100), _at_the_drawer)
	add_hotspot("Window", Vector2(300, 100), _at_the_window)
	add_hotspot("Crank", Vector2(500, 100), _at_the_crank)


func _at_the_drawer(event: InputEventMouseButton) -> void:
	if event.double_click:
		_take("letter")


func _at_the_window(event: InputEventMouseButton) -> void:
	if event.button_index == MOUSE_BUTTON_RIGHT:
		_take("air")


func _at_the_crank(event: InputEventMouseButton) -> void:
	if event.pressed:
		_pressed_on = Engine.get_process_frames()
	elif Engine.get_process_frames() - _pressed_on > 120:
		_take("water")


func _take(item: String) -> void:
	items[item] = 1
	if items.size() == 3:
		finish()
