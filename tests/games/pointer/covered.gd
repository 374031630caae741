extends "../kit/room.gd"


func _ready() -> void:
	goals = [{"use": add_hotspot("Cellar", Vector2(300, 300), finish.unbind(1))}]
	var frame := Control.new()
	frame.name = "Frame"
	frame.position = Vector2(0, 240)
	frame.size = Vector2(640, 120)
	frame.mouse_filter = Control.MOUSE_FILTER_STOP if broken else Control.MOUSE_FILTER_IGNORE
	_screen.add_child(frame)
