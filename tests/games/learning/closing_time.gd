extends "../kit/story.gd"
## Nothing tells the first button from the second, and the first closes the game.


func _ready() -> void:
	var menu := add_menu("Title")
	add_button(menu, "Lopeta", _act.bind("quit"))
	add_button(menu, "Aloita", finish)


func _act(method: String) -> void:
	get_tree().call(method)
