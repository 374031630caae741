extends "../kit/story.gd"
## The engine's own file dialog and colour picker, which reach outside the game.


func _ready() -> void:
	var files := FileDialog.new()
	files.access = FileDialog.ACCESS_USERDATA
	files.current_file = "portrait.png"
	files.file_selected.connect(func(path: String) -> void: items[path] = 1)
	files.canceled.connect(_ask_for_a_colour)
	add_child(files)
	files.popup_centered()


func _ask_for_a_colour() -> void:
	stage = "colour"
	var menu := add_menu("Looks")
	menu.position = Vector2.ZERO
	add_button(menu, "Onwards", finish)
	menu.add_child(ColorPickerButton.new())
	menu.add_child(ColorPicker.new())
