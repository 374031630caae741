extends "../kit/story.gd"
## The engine's own drag and drop, while a disabled button waits for it.


func _ready() -> void:
	var cake := _add_card("Cake", Vector2(60, 60))
	cake.set_drag_forwarding(func(_at: Vector2) -> String: return "cake", Callable(), Callable())
	var serve := add_button(add_menu("Counter"), "Serve", finish)
	serve.disabled = true
	var tray := _add_card("Tray", Vector2(480, 240))
	tray.set_drag_forwarding(
		Callable(),
		func(_at: Vector2, _data: Variant) -> bool: return true,
		func(_at: Vector2, _data: Variant) -> void:
			serve.disabled = false
			goals = [{"choose": "Serve"}]
	)
	goals = [{"use": tray, "drag": cake}]


func _add_card(title: String, place: Vector2) -> Control:
	var card := Panel.new()
	card.name = title
	card.position = place
	card.size = Vector2(60, 60)
	_screen.add_child(card)
	return card
