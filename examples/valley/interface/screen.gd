class_name Screen
extends Control
## A panel over the world. The game is paused while it is open.

## The action that opens and closes it, if any.
@export var toggle_action := &""
## The button that closes it. Without one, it cannot be closed.
@export var close_button: Button


func _ready() -> void:
	if close_button:
		close_button.pressed.connect(close)


func _unhandled_input(event: InputEvent) -> void:
	var toggled := toggle_action != &"" and event.is_action_pressed(toggle_action)
	if visible and close_button:
		if toggled or event.is_action_pressed("pause") or event.is_action_pressed("ui_cancel"):
			get_viewport().set_input_as_handled()
			close()
	elif toggled and not Game.screen and not Dialogue.is_open and not Game.is_fading:
		get_viewport().set_input_as_handled()
		open()


## Shows the screen and pauses the game.
func open() -> void:
	Game.screen = self
	get_tree().paused = true
	show()
	_fill()


## Hides the screen and lets the game go on.
func close() -> void:
	Game.screen = null
	get_tree().paused = false
	hide()


## Brings the contents up to date and gives a button the focus.
func _fill() -> void:
	close_button.grab_focus()


## Focuses the first button in [param list], or the close button if it is empty.
func _focus_first(list: Control) -> void:
	var first: Control = list.get_child(0) if list.get_child_count() > 0 else close_button
	first.grab_focus()
