extends "../kit/story.gd"
## No goal says what to do. With the engine's own drag and drop, one piece fits one slot.


class Piece:
	extends Panel

	func _get_drag_data(_at: Vector2) -> Variant:
		return name


class Slot:
	extends Panel
	signal filled(piece: String)

	func _can_drop_data(_at: Vector2, _data: Variant) -> bool:
		return true

	func _drop_data(_at: Vector2, data: Variant) -> void:
		filled.emit(data)


func _ready() -> void:
	_place(Piece.new(), "Sun", Vector2(60, 60))
	_place(Piece.new(), "Moon", Vector2(60, 160))
	_place(Slot.new(), "Day", Vector2(480, 60))
	_place(Slot.new(), "Night", Vector2(480, 160)).connect("filled", _on_night_filled)


func _on_night_filled(piece: String) -> void:
	if piece == "Moon":
		finish()


func _place(card: Control, title: String, place: Vector2) -> Control:
	card.name = title
	card.position = place
	card.size = Vector2(60, 60)
	_screen.add_child(card)
	return card
