extends "../stand_ins/wait.gd"
## Notes where the pointer is at a click, then captures the mouse and turns with it.

var _turned := 0.0


func _wait() -> void:
	var camera: Camera2D = _add(Camera2D.new())
	camera.position = Vector2(1000, 0)
	var marker: Node2D = _add(Node2D.new())
	marker.name = "Marker"
	marker.position = Vector2(700, 0)
	while not Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT):
		await _frames(1)
	seen["viewport"] = str(get_viewport().get_mouse_position())
	seen["global"] = str(get_global_mouse_position())
	seen["local"] = str($Marker.get_local_mouse_position())
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	while _turned == 0.0:
		await _frames(1)
	seen["turned"] = _turned
	Input.set_mouse_mode(Input.MOUSE_MODE_VISIBLE)
	get_viewport().warp_mouse(Vector2(5, 6))
	seen["warped"] = str(get_viewport().get_mouse_position())


func _input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and Input.get_mouse_mode() == Input.MOUSE_MODE_CAPTURED:
		_turned += event.relative.x
