extends Screen
## The backpack. Pressing an item takes it in hand; pressing it again puts it away.

@onready var _items: GridContainer = %Items


func _fill() -> void:
	Widgets.clear(_items)
	for item in Inventory.items:
		var text := Items.describe({item: Inventory.count(item)})
		Widgets.add_button(_items, item, text, _on_item_pressed.bind(item)).toggle_mode = true
	_show_hand()
	_focus_first(_items)


func _on_item_pressed(item: String) -> void:
	Inventory.hold("" if Inventory.hand == item else item)
	_show_hand()


func _show_hand() -> void:
	for button: Button in _items.get_children():
		button.set_pressed_no_signal(button.name == Inventory.hand)
	var held := Items.name_of(Inventory.hand) if Inventory.hand else "—"
	(%Status as Label).text = tr("In hand: %s") % held
