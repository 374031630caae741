extends "../kit/flat.gd"


func _ready() -> void:
	goals = [{"use": add_thing("Board", Vector2(300, 100), _open)}]


func _open() -> void:
	get_tree().paused = true
	var menu := add_menu("Notices")
	add_button(menu, "Close", _close.bind(menu))
	goals = [{"at": add_trigger("Gate", Vector2(560, 200), finish)}]


func _close(menu: Node) -> void:
	menu.queue_free()
	get_tree().paused = broken
