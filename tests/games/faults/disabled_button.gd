extends "../kit/story.gd"


func _ready() -> void:
	var menu := add_menu("Title")
	var play := add_button(menu, "Play", finish)
	play.disabled = true
	add_button(menu, "Quit", get_tree().quit).grab_focus()
	goals = [{"choose": "Play"}]
	await get_tree().create_timer(5).timeout
	play.disabled = broken
