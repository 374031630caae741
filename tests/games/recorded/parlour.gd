extends Control
## A row of puzzles, each worked in another way, and then a talk and an ending. EDIT changes it.

signal paged

const STATION := 72

var solved := {}
var spins := 0

var _edits := OS.get_environment("EDIT").split(",")
var _shift := Vector2(90, 30) if "moved" in _edits else Vector2.ZERO
var _turns := 0


func _ready() -> void:
	for puzzle: Callable in [_hover, _tune, _find, _follow, _carry, _wind, _confirm, _talk]:
		if "slow" in _edits:
			await get_tree().create_timer(5.0).timeout
		var room := Control.new()
		room.name = puzzle.get_method().trim_prefix("_").capitalize()
		room.position = _shift
		add_child(room)
		await puzzle.call(room)
		solved[room.name] = true
		room.queue_free()
		await get_tree().process_frame
	var ending: Label = _put(Label.new(), self, "Ending", Rect2(200, 150, 200, 30))
	ending.text = "That is all." if "reworded" in _edits else "The end"
	ending.visible = not "no ending" in _edits


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		paged.emit()
	elif event.is_action_pressed("ui_right", true) and has_node("Wind"):
		_turns += 1
		$Wind/Depth.text = str(_turns)
	elif event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_WHEEL_UP:
		spins += int(event.pressed and not "helper gone" in _edits)


func _put(control: Control, room: Node, title: String, rect: Rect2) -> Control:
	control.name = title
	room.add_child(control)
	control.position = rect.position
	control.size = rect.size
	return control


func _button(room: Node, text: String, rect: Rect2) -> Button:
	var button: Button = _put(Button.new(), room, text, rect)
	button.text = text
	button.focus_mode = FOCUS_NONE
	return button


func _hover(room: Node) -> void:
	var places := _button(room, "Lighthouse", Rect2(20, 60, 120, 40))
	places.hide()
	_button(room, "Travel", Rect2(20, 20, 120, 40)).mouse_entered.connect(places.show)
	places.disabled = "disabled" in _edits
	if "covered" in _edits:
		_put(Control.new(), room, "Glass", Rect2(20, 62, 120, 40))
	await places.pressed


func _tune(room: Node) -> void:
	var width := 260 if "moved" in _edits else 316
	var tuner: HSlider = _put(HSlider.new(), room, "Tuner", Rect2(100, 100, width, 20))
	tuner.focus_mode = FOCUS_NONE
	var listen := _button(
		room, "Tune in" if "reworded" in _edits else "Listen", Rect2(100, 140, 90, 40)
	)
	listen.name = "Listen"
	await listen.pressed
	while tuner.value != STATION:
		await listen.pressed


func _find(room: Node) -> void:
	var map := _put(ColorRect.new(), room, "Map", Rect2(200, 100, 200, 100))
	var event: InputEvent = await map.gui_input
	while not (event.is_pressed() and event.position.distance_to(Vector2(80, 20)) < 8):
		event = await map.gui_input


func _follow(room: Node) -> void:
	var letter: RichTextLabel = _put(RichTextLabel.new(), room, "Letter", Rect2(50, 200, 300, 60))
	letter.append_text("[url]Read the whole letter[/url]")
	await letter.meta_clicked


func _carry(room: Node) -> void:
	var key: Label = _put(Label.new(), room, "Key", Rect2(40, 40, 60, 40))
	var lock := _put(
		ColorRect.new(), room, "Lock", Rect2(Vector2(300, 200) + _shift, Vector2(60, 40))
	)
	key.text = "Key"
	key.mouse_filter = MOUSE_FILTER_STOP
	key.set_drag_forwarding(func(_at: Vector2) -> String: return "key", Callable(), Callable())
	var takes := func(_at: Vector2, _data: Variant) -> bool: return true
	lock.set_drag_forwarding(Callable(), takes, paged.emit.unbind(2))
	await paged


func _wind(room: Node) -> void:
	_put(Label.new(), room, "Depth", Rect2(20, 20, 60, 30)).text = "0"
	while _turns < 10:
		await get_tree().process_frame


func _confirm(room: Node) -> void:
	await _button(room, "Sleep", Rect2(20, 250, 90, 40)).pressed
	if "asks more" in _edits:
		await _button(room, "Set the alarm", Rect2(200, 250, 140, 40)).pressed
	if not "no confirmation" in _edits:
		var dialog := ConfirmationDialog.new()
		dialog.dialog_text = "Go to bed?"
		room.add_child(dialog)
		dialog.popup(Rect2i(Vector2(200, 100) + _shift, Vector2(240, 100)))
		await dialog.confirmed


func _talk(room: Node) -> void:
	var line: Label = _put(Label.new(), room, "Line", Rect2(20, 280, 400, 30))
	var lines := [
		"Good morning.", "You slept well.", "Off you go.", "And take a hat.", "It may rain."
	]
	for text: String in lines.slice(0, 5 if "wordy" in _edits else 1 if "terse" in _edits else 3):
		line.text = text
		await paged
	line.text = "Will you come back?"
	var stay := _button(room, "Never", Rect2(300, 100, 90, 40))
	var yes := _button(room, "Soon", Rect2(300, 150, 90, 40))
	stay.focus_mode = FOCUS_ALL
	stay.grab_focus()
	stay.pressed.connect(yes.queue_free)
	await (paged if "dead" in _edits else yes.pressed)
