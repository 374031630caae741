extends "../kit/flat.gd"
## On the "Game over" screen, Escape opens and closes a pause menu.

var _pause: Control


func _ready() -> void:
	locks = 1
	goals = [{"at": Vector2(400, 180)}]
	add_button(add_menu("GameOver"), "Title", finish)
	_pause = add_menu("Pause")
	_pause.position.y += 100
	add_button(_pause, "Journal", _pause.queue_redraw)
	_pause.hide()


func _input(event: InputEvent) -> void:
	if event.is_action_pressed("pause"):
		_pause.visible = not _pause.visible
