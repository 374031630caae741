extends "../kit/flat.gd"
## Buttons that are always there, beside a letter that Escape closes and a note that E does.

var _sheet: Label
var _key := ""


func _ready() -> void:
	var bag := add_button(add_menu("Toolbar"), "Bag", _show.bind("The bag is empty.", "pause"))
	bag.focus_mode = Control.FOCUS_NONE
	goals = [{"at": add_trigger("Gate", Vector2(560, 200), finish)}]
	_show("Dear niece, come soon.", "pause")


func _unhandled_input(event: InputEvent) -> void:
	if _sheet != null and event.is_action_pressed(_key):
		var first := _sheet.text.begins_with("Dear")
		_sheet.free()
		locks = 0
		if first:
			_show("A note falls out of it.", "interact")


func _show(text: String, key: String) -> void:
	if _sheet == null:
		locks = 1
		_key = key
		_sheet = add_caption(text)
