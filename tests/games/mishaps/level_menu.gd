extends "../kit/story.gd"
## Playing the first level should unlock the second, and does not.


func _ready() -> void:
	var menu := add_menu("Levels")
	add_button(menu, "Meadow", _play.bind(menu))
	add_button(menu, "Castle", finish).disabled = true
	goals = [{"choose": "Castle"}]


func _play(menu: Control) -> void:
	menu.hide()
	await get_tree().create_timer(40).timeout
	menu.show()
