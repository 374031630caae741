extends "../kit/flat.gd"
## A card to press past, and a letter that no name marks as text to be paged.

var _card: Label


func _ready() -> void:
	_show("Press any key")
	goals = [{"use": add_thing("Letter", Vector2(300, 100), _read)}]


func _unhandled_input(event: InputEvent) -> void:
	if _card != null and event.is_action_pressed("ui_accept"):
		_card.free()
		locks = 0
	elif _card == null:
		super(event)


func _read() -> void:
	_show("Meet me at the gate.")
	goals = [{"at": add_trigger("Gate", Vector2(560, 200), finish)}]


func _show(text: String) -> void:
	locks = 1
	_card = add_caption(text)
