extends "on_release.gd"


func _ready() -> void:
	super()
	InputMap.erase_action("interact")


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventKey and event.pressed and event.keycode == KEY_F and _near:
		finish()
