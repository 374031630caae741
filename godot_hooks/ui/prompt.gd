extends Control
## A dialog that asks for a name or a choice within one frame, so that the game gets no input and
## no time passes. Controls are laid out only between frames, so it draws through RenderingServer.

const PtInputSender := preload("../input/input_sender.gd")
const PtUi := preload("widgets.gd")

const MAX_NAME_LENGTH := 40
const REDRAW_MSEC := 30
const WIDTH := 480
const PADDING := 16
const ROW := 28
const MAX_ROWS := 7
const CLOSING_KEYS := ["key:Enter", "key:Kp Enter", "key:Escape"]
const MOVES := {"key:Up": -1, "key:Down": 1, "mouse:4": -1, "mouse:5": 1}

var _question := {}
var _typed := ""
## The choices that match the typed text, then the indices of the selected and the top one.
var _listed := []
var _selected := 0
var _top := 0
## The area in which the pointer selects each choice, by index.
var _areas: Dictionary[int, Rect2] = {}
var _answer := {}
## The key that answered the question. It must be released before the game continues.
var _last_key := ""
var _is_open := false
var _canvas: RID


func _init() -> void:
	mouse_filter = MOUSE_FILTER_IGNORE
	set_anchors_preset(PRESET_FULL_RECT)


## Returns the selected choice, or else {"text": the name that was typed}, or {} after Esc.
##
## [param question] has a "title" and the "keys" to hint at. It may have a "field" to type into,
## given as its placeholder; a "default" name, if it asks for one; and "choices", each with a "text"
## and perhaps a "note" and the "rect" that it has in the window.
func ask(window: Window, question: Dictionary, keep_alive: Callable) -> Dictionary:
	_question = question
	_answer = {}
	_last_key = ""
	_is_open = true
	_type("")
	var bindings := _unbind_actions()
	var mouse_mode := Input.mouse_mode
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	window.gui_disable_input = true
	window.window_input.connect(_on_window_input)
	_canvas = RenderingServer.canvas_item_create()
	RenderingServer.canvas_item_set_parent(_canvas, get_canvas_item())
	while _is_open:
		_paint()
		keep_alive.call()
		OS.delay_msec(REDRAW_MSEC)
		DisplayServer.process_events()
	RenderingServer.free_rid(_canvas)
	window.window_input.disconnect(_on_window_input)
	window.gui_disable_input = false
	Input.mouse_mode = mouse_mode
	for action: StringName in bindings:
		for event: InputEvent in bindings[action]:
			InputMap.action_add_event(action, event)
	return _answer


## Ends the question at once. A name is kept, and no choice is made.
func close() -> void:
	if _is_open and _question.has("default"):
		_answer = _chosen()
	_is_open = false


## Removes and returns all input bindings, so that typing here triggers no action in the game.
func _unbind_actions() -> Dictionary:
	var bindings := {}
	for action: StringName in InputMap.get_actions():
		bindings[action] = InputMap.action_get_events(action)
		InputMap.action_erase_events(action)
	return bindings


func _on_window_input(event: InputEvent) -> void:
	var key := PtInputSender.key_of(event).get_slice("@", 0)
	var is_at_a_choice := event is InputEventMouse and _point_at(event.position)
	if _last_key:
		_is_open = _is_open and (key != _last_key or event.is_pressed())
	elif not event.is_pressed():
		return
	elif key in CLOSING_KEYS or (key == "mouse:1" and is_at_a_choice):
		_last_key = key
		_answer = {} if key == "key:Escape" else _chosen()
	elif MOVES.has(key) and _listed:
		_selected = clampi(_selected + MOVES[key], 0, _listed.size() - 1)
	elif key == "key:Backspace":
		_type(_typed.left(-1))
	elif event is InputEventKey and event.unicode >= 32 and _question.has("field"):
		_type((_typed + char(event.unicode)).left(MAX_NAME_LENGTH))


func _type(text: String) -> void:
	var fits := func(it: Dictionary) -> bool: return text.is_empty() or it["text"].containsn(text)
	_typed = text
	_listed = _question.get("choices", []).filter(fits)
	_selected = -1 if _question.has("default") or _listed.is_empty() else 0
	_top = 0
	_areas.clear()


## Selects the smallest choice that is under this pixel of the window. Returns whether there is one.
func _point_at(pixel: Vector2) -> bool:
	var point := get_viewport().get_final_transform().affine_inverse() * pixel
	var under := _areas.keys().filter(func(it: int) -> bool: return _areas[it].has_point(point))
	under.sort_custom(
		func(a: int, b: int) -> bool: return _areas[a].get_area() < _areas[b].get_area()
	)
	_selected = under[0] if under else _selected
	return not under.is_empty()


func _chosen() -> Dictionary:
	if _selected >= 0 or not _question.has("default"):
		return _listed[_selected] if _selected >= 0 else {}
	return {"text": _typed.strip_edges() if _typed.strip_edges() else _question["default"]}


func _paint() -> void:
	RenderingServer.canvas_item_clear(_canvas)
	_areas.clear()
	var from_window := get_viewport().get_final_transform().affine_inverse()
	var is_pointing: bool = not _listed.is_empty() and _listed[0].has("rect")
	for index: int in _listed.size() if is_pointing else 0:
		_areas[index] = from_window * _listed[index]["rect"]
		var tint := Color(PtUi.BLUE, 0.3 * float(index == _selected))
		_box(_areas[index].grow(3), tint, PtUi.BLUE)
	var rows := mini(_question.get("choices", []).size(), 1 if is_pointing else MAX_ROWS)
	var height := 2 * PADDING + ROW * (rows + 2) + (ROW + 8) * int(_question.has("field"))
	var corner := ((size - Vector2(WIDTH, height)) / 2).round()
	if is_pointing:
		var is_low := _areas[_selected].get_center().y > size.y / 2
		corner.y = PADDING if is_low else size.y - height - PADDING
	_box(Rect2(corner, Vector2(WIDTH, height)), PtUi.BACKGROUND, PtUi.BLUE)
	var row := Rect2(corner + Vector2(PADDING, PADDING - 4), Vector2(WIDTH - 2 * PADDING, ROW))
	_box(Rect2(row.position + Vector2(0, 8), Vector2(12, 12)), PtUi.BLUE)
	_write(row.grow_side(SIDE_LEFT, -20), _question["title"], PtUi.TEXT, "Strong")
	row.position.y += ROW + 2
	if _question.has("field"):
		_box(row, PtUi.RAISED, PtUi.LINE)
		var text: String = _typed + "|" if _typed else _question["field"]
		_write(row.grow_individual(-8, 0, -8, 0), text, PtUi.TEXT if _typed else PtUi.FAINT)
		row.position.y += ROW + 8
	_paint_choices(row, rows)
	row.position.y += ROW * rows + 6
	_paint_keys(row)
	RenderingServer.force_draw()


func _paint_choices(row: Rect2, rows: int) -> void:
	_top = maxi(clampi(_top, _selected - rows + 1, _selected), 0) if rows else 0
	for index: int in range(_top, mini(_top + rows, _listed.size())):
		_areas.get_or_add(index, row)
		if index == _selected:
			_box(row, PtUi.LINE)
		var note: String = _listed[index].get("note", "")
		var room := _width_of(note) + 8
		_write(row.grow_side(SIDE_LEFT, room - row.size.x), note, PtUi.MUTED)
		_write(row.grow_individual(-8, 0, -room - 8, 0), _listed[index]["text"], PtUi.TEXT)
		row.position.y += ROW


func _paint_keys(row: Rect2) -> void:
	for key: String in _question["keys"]:
		var cap := Rect2(row.position + Vector2(0, 3), Vector2(_width_of(key) + 12, ROW - 6))
		_box(cap, PtUi.RAISED, PtUi.LINE)
		_write(cap.grow_side(SIDE_LEFT, -6), key, PtUi.TEXT)
		row.position.x += cap.size.x + 6
		_write(row, _question["keys"][key], PtUi.MUTED)
		row.position.x += _width_of(_question["keys"][key]) + 16


func _box(rect: Rect2, fill: Color, edge := Color.TRANSPARENT) -> void:
	PtUi.box(fill, 6, Vector2.ZERO, edge).draw(_canvas, rect)


func _write(rect: Rect2, text: String, color: Color, type := "Label") -> void:
	var line := TextLine.new()
	line.add_string(text, get_theme_font("font", type), 15)
	line.width = rect.size.x
	var corner := rect.position + Vector2(0, rect.size.y - line.get_size().y) / 2
	line.draw(_canvas, corner.round(), color)


func _width_of(text: String) -> float:
	return get_theme_font("font", "Label").get_string_size(text, 0, -1, 15).x
