extends "../stand_ins/wait.gd"
## Makes the call that CALL names, which fails.

var _nothing: Variant


func _wait() -> void:
	await _frames(2)
	match OS.get_environment("CALL"):
		"on null":
			print(Time.get_ticks_msec(), _nothing.get_global_mouse_position())
		"on another type":
			_nothing = RefCounted.new()
			print(_nothing.get_local_mouse_position())
		"rendering device":
			RenderingServer.create_local_rendering_device().storage_buffer_create(4)
