extends Control
## Three pages, each with one button that leads to the next. TALE_FAULT breaks it.

const PAGES: Array[String] = ["title", "middle", "end"]

var page := 0

var _fault := OS.get_environment("TALE_FAULT")
var _button := Button.new()


func _ready() -> void:
	_button.name = "Onward"
	_button.text = "Onward"
	_button.position = Vector2(100, 100)
	_button.pressed.connect(_turn_page)
	add_child(_button)
	_button.grab_focus()
	if _fault == "error_at_start":
		_stumble()


func _turn_page() -> void:
	if _fault == "dead_button" and page == 1:
		return
	if _fault == "shortcut":
		page += 1
	page = mini(page + 1, PAGES.size() - 1)
	if _fault == "error_at_end" and PAGES[page] == "end":
		_stumble()


func _stumble() -> void:
	var nobody: Node = null
	nobody.queue_free()
