extends CanvasLayer
## A hand-made box for lines and replies, in each of the ways that games make them.

signal paged
signal answered(index: int)

const LETTER_SECONDS := 0.03

var quirks: PackedStringArray

var _panel := Panel.new()
var _speaker := Label.new()
var _line: Control
var _replies := VBoxContainer.new()
var _pointer := ColorRect.new()
var _rows: Array = []
var _cursor := 0


func _ready() -> void:
	name = "Overlay" if "unnamed" in quirks else "DialogueBox"
	process_mode = Node.PROCESS_MODE_ALWAYS
	_panel.position = Vector2(20, 290)
	_panel.size = Vector2(400, 60)
	_panel.gui_input.connect(_on_panel_input)
	add_child(_panel)
	_line = _new_line()
	_line.position = Vector2(4, 26)
	_line.size = Vector2(390, 30)
	_line.mouse_filter = Control.MOUSE_FILTER_PASS
	_add(_line, "Text")
	_add(_speaker, "Name")
	_replies.position = Vector2(440, -100)
	_add(_replies, "Choices")
	_pointer.hide()
	_add(_pointer, "Cursor")
	if "history" in quirks:
		var history := Button.new()
		history.text = "History"
		history.focus_mode = Control.FOCUS_NONE
		history.position = Vector2(300, -40)
		history.pressed.connect(func() -> void: assert(false, "History is no reply"))
		_add(history, "Button")
	_panel.hide()


func _input(event: InputEvent) -> void:
	if not _panel.visible:
		return
	var key := "interact" if "interact" in quirks else "ui_accept"
	var acts := event.is_action_released(key) if "release" in quirks else event.is_action_pressed(key)
	if acts and not ("click" in quirks or "button" in quirks):
		paged.emit()
	elif "numbers" in quirks and event is InputEventKey and event.pressed:
		if event.keycode - KEY_1 in range(_rows.size()):
			answered.emit(event.keycode - KEY_1)
	elif not _rows.is_empty():
		var step := int(event.is_action_pressed("move_down")) - int(event.is_action_pressed("move_up"))
		_cursor = clampi(_cursor + step, 0, _rows.size() - 1)
		_draw_cursor()


func open() -> void:
	await get_tree().process_frame


func close() -> void:
	_panel.hide()


func rest() -> void:
	await get_tree().process_frame


func say(speaker: String, text: String) -> void:
	await _type(speaker, text)
	var next := Button.new()
	next.text = "Next"
	next.visible = "button" in quirks
	next.pressed.connect(paged.emit)
	_replies.add_child(next)
	await paged
	_clear()


func ask(text: String) -> String:
	await _type("Mira", text)
	var field := LineEdit.new()
	_replies.add_child(field)
	var answer: String = await field.text_submitted
	_clear()
	return answer


func offer(speaker: String, text: String, replies: Array) -> int:
	await _type(speaker, text)
	var index: int
	if "mark" in quirks or "colour" in quirks or "pointer" in quirks:
		index = await _offer_labels(replies)
	elif "numbers" in quirks or "links" in quirks or "rows" in quirks:
		index = await _offer_text(replies)
	elif "list" in quirks:
		var list := ItemList.new()
		list.custom_minimum_size = Vector2(150, 100)
		for reply: String in replies:
			list.add_item(reply)
		_replies.add_child(list)
		index = await list.item_activated
	else:
		for reply: String in replies:
			_replies.add_child(_new_reply(reply, replies.find(reply)))
		index = await answered
	_clear()
	return index


func _new_line() -> Control:
	return RichTextLabel.new() if "rich" in quirks else Label.new()


func _new_reply(text: String, index: int) -> Button:
	var button := Button.new()
	button.text = text
	button.pressed.connect(answered.emit.bind(index))
	return button


func _offer_labels(replies: Array) -> int:
	_rows = replies
	_cursor = 0
	for reply: String in replies:
		_replies.add_child(Label.new())
	_pointer.visible = "pointer" in quirks
	_draw_cursor()
	await paged
	_pointer.hide()
	_rows = []
	return _cursor


func _offer_text(replies: Array) -> int:
	var label := RichTextLabel.new()
	label.bbcode_enabled = true
	label.custom_minimum_size = Vector2(170, 100)
	label.meta_clicked.connect(func(link: String) -> void: answered.emit(int(link)))
	_replies.add_child(label)
	_rows = replies
	_cursor = 0
	_draw_cursor()
	var index: Variant = await (paged if "rows" in quirks else answered)
	_rows = []
	return _cursor if index == null else index


func _row_as_text(index: int) -> String:
	if "numbers" in quirks:
		return "%d. %s\n" % [index + 1, _rows[index]]
	if "links" in quirks:
		return "[url=%d]%s[/url]  " % [index, _rows[index]]
	return "%s %s\n" % [">" if index == _cursor else " ", _rows[index]]


func _draw_cursor() -> void:
	if _replies.get_child(0) is RichTextLabel:
		_replies.get_child(0).text = "".join(range(_rows.size()).map(_row_as_text))
		return
	for index: int in _rows.size():
		var row: Label = _replies.get_child(index)
		row.text = ("> " if index == _cursor and "mark" in quirks else "") + _rows[index]
		row.modulate = Color.GOLD if index == _cursor and "colour" in quirks else Color.WHITE
	_pointer.position = _replies.position + Vector2(-10, 12 + 27 * _cursor)


func _type(speaker: String, text: String) -> void:
	_panel.show()
	_speaker.text = speaker
	for count: int in text.length() if "reveal" in quirks or "append" in quirks else 0:
		_line.text = text.left(count) if "append" in quirks else text
		_line.visible_characters = -1 if "append" in quirks else count
		await get_tree().create_timer(LETTER_SECONDS).timeout
	_line.text = text
	_line.visible_characters = -1


func _clear() -> void:
	for child: Node in _replies.get_children():
		_replies.remove_child(child)
		child.queue_free()


func _add(part: Control, called: String) -> void:
	part.name = called
	_panel.add_child(part)


func _on_panel_input(event: InputEvent) -> void:
	if "click" in quirks and event is InputEventMouseButton and event.pressed:
		paged.emit()
