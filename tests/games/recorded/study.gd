extends "../kit/room.gd"
## A point-and-click room: the drawer holds a key, which is dragged onto the door.

var flags := {"drawer": false, "door": false}

var _key := Panel.new()


func _ready() -> void:
	add_hotspot("Lamp", Vector2(100, 100), func(_event: InputEvent) -> void: pass)
	add_hotspot("Drawer", Vector2(200, 160), _open_drawer)
	_add_card(_key, "Key", Vector2(40, 260)).hide()
	_key.set_drag_forwarding(func(_at: Vector2) -> String: return "key", Callable(), Callable())
	_add_card(Panel.new(), "Door", Vector2(400, 60)).set_drag_forwarding(
		Callable(),
		func(_at: Vector2, _data: Variant) -> bool: return true,
		func(_at: Vector2, _data: Variant) -> void: flags["door"] = true
	)


func _open_drawer(event: InputEvent) -> void:
	if event.is_pressed():
		flags["drawer"] = true
		_key.show()


func _add_card(card: Control, title: String, place: Vector2) -> Control:
	card.name = title
	card.position = place
	card.size = Vector2(60, 60)
	_screen.add_child(card)
	return card
