extends "../kit/flat.gd"
## After a line, a picture with no words fills the screen and pauses the game until Escape.

var _mural := TextureRect.new()


func _ready() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	player.process_mode = Node.PROCESS_MODE_PAUSABLE
	_mural.size = Vector2(500, 300)
	_mural.hide()
	_screen.add_child(_mural)
	goals = [{"use": add_thing("Wall", Vector2(300, 100), _look)}]


func _input(event: InputEvent) -> void:
	if _mural.visible and event.is_action_pressed("pause"):
		_mural.hide()
		get_tree().paused = false
		finish()


func _look() -> void:
	if not _mural.visible:
		await say("There is something on the wall.")
		_mural.show()
		get_tree().paused = true
