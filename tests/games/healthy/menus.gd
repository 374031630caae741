extends Node
## A long way in, through Controls of every sort. Nothing ever has the focus.

const STRETCHES := {
	"viewport": [Window.CONTENT_SCALE_MODE_VIEWPORT, Window.CONTENT_SCALE_ASPECT_KEEP],
	"canvas_items": [Window.CONTENT_SCALE_MODE_CANVAS_ITEMS, Window.CONTENT_SCALE_ASPECT_KEEP],
	"expand": [Window.CONTENT_SCALE_MODE_CANVAS_ITEMS, Window.CONTENT_SCALE_ASPECT_EXPAND],
}

var stage := "title"
var stages: Array[String] = []
var goals := []
var things := []
var items := {}
var area := ""

var _page: Control


func _ready() -> void:
	var stretch: Array = STRETCHES.get(OS.get_environment("STRETCH"), [])
	if stretch:
		get_window().content_scale_size = Vector2i(400, 300)
		get_window().content_scale_mode = stretch[0]
		get_window().content_scale_aspect = stretch[1]
	_turn("title")
	_add("Quit", get_tree().quit)
	_add("Wipe the slate", _leave)
	_add("Delete save", func() -> void: items["deleted"] = 1)
	_add("New Game", _ask_name)


func _leave() -> void:
	get_tree().quit()


func _ask_name() -> void:
	_turn("name")
	var field := LineEdit.new()
	_page.add_child(field)
	var next := _add("OK", _list_slots)
	next.disabled = true
	field.text_changed.connect(func(text: String) -> void: next.disabled = text.is_empty())


func _list_slots() -> void:
	_turn("slots")
	var scroller := ScrollContainer.new()
	scroller.custom_minimum_size = Vector2(120, 80)
	_page.add_child(scroller)
	_page = VBoxContainer.new()
	scroller.add_child(_page)
	for slot: int in 12:
		_add("Slot %d" % slot, _choose_pace if slot == 11 else func() -> void: pass)
	goals = [{"choose": "Slot 11"}]


func _choose_pace() -> void:
	_turn("pace")
	var paces := OptionButton.new()
	paces.name = "Pace"
	for pace: String in ["Gentle", "Brisk", "Fierce"]:
		paces.add_item(pace)
	paces.item_selected.connect(
		func(index: int) -> void:
			if index == 2:
				_confirm()
	)
	_page.add_child(paces)
	goals = [{"choose": "Fierce"}]


func _confirm() -> void:
	_turn("confirm")
	var question := ConfirmationDialog.new()
	question.dialog_text = "Begin?"
	question.confirmed.connect(_show_picture)
	add_child(question)
	question.popup_centered()


func _show_picture() -> void:
	_turn("picture")
	var picture := ColorRect.new()
	picture.name = "Start"
	picture.custom_minimum_size = Vector2(60, 30)
	picture.gui_input.connect(
		func(event: InputEvent) -> void:
			if event is InputEventMouseButton and not event.pressed:
				_turn("end")
	)
	_page.add_child(picture)


func _turn(next: String) -> void:
	stage = next
	goals = []
	if has_node("Page"):
		$Page.queue_free()
		$Page.name = "Old"
	_page = VBoxContainer.new()
	_page.name = "Page"
	_page.position = Vector2(220, 140)
	add_child(_page)


func _add(text: String, on_press: Callable) -> Button:
	var button := Button.new()
	button.text = text
	button.focus_mode = Control.FOCUS_NONE
	button.pressed.connect(on_press)
	_page.add_child(button)
	return button
