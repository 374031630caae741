extends "../kit/story.gd"
## The last screen has a line, and under it Exit, which has the focus.


func _ready() -> void:
	var buttons := add_menu("Buttons")
	var leave := add_button(buttons, "Exit", get_tree().quit)
	add_button(buttons, "Menu", finish)
	say("Thanks for playing!")
	await get_tree().create_timer(0.1).timeout
	leave.grab_focus()
