extends PanelContainer
## Asks for a milestone's name within one frame, so that the game hears no key and loses no time.

const PtLook := preload("look.gd")

const LONGEST_NAME := 40
const FONT_SIZE := 16
const REDRAW_MSEC := 15

var _field := PtLook.label("", FONT_SIZE)
var _typed := ""
var _is_over := false
var _is_kept := false
var _down: Dictionary[int, bool] = {}


func _init() -> void:
	hide()
	add_theme_stylebox_override("panel", PtLook.box(PtLook.PAPER, 12, Vector2(20, 14), PtLook.LINE))
	_field.custom_minimum_size = Vector2(360, 24)
	var box := PtLook.card(_field, PtLook.box(PtLook.RAISED, 6, Vector2(10, 6), PtLook.GREEN))
	var hints := PtLook.key_hints({"Enter": PtLook.small("Mark"), "Esc": PtLook.small("Cancel")})
	var title := PtLook.heading("Name this milestone")
	add_child(PtLook.column([title, box, hints], 9), true)


## The name, which is [param usual] if none is typed, or "" if the person thinks better of it.
func ask(window: Window, usual: String, keep_alive: Callable) -> String:
	_typed = ""
	_is_over = false
	_down.clear()
	var bindings := _unbind_actions()
	window.gui_disable_input = true
	window.window_input.connect(_hear)
	# A Label is drawn again only in a frame, so the text goes straight to the renderer.
	var canvas := RenderingServer.canvas_item_create()
	RenderingServer.canvas_item_set_parent(canvas, _field.get_canvas_item())
	while not (_is_over and _down.is_empty()):
		DisplayServer.process_events()
		_draw_name(canvas, usual)
		keep_alive.call()
		OS.delay_msec(REDRAW_MSEC)
	RenderingServer.free_rid(canvas)
	window.window_input.disconnect(_hear)
	window.gui_disable_input = false
	for action: StringName in bindings:
		for event: InputEvent in bindings[action]:
			InputMap.action_add_event(action, event)
	var name_given := _typed.strip_edges()
	return (name_given if name_given else usual) if _is_kept else ""


## Ends the question as Enter would, whichever keys are down.
func accept() -> void:
	_is_over = true
	_is_kept = true
	_down.clear()


## Or the game would find its actions just pressed when it runs on.
func _unbind_actions() -> Dictionary:
	var bindings := {}
	for action: StringName in InputMap.get_actions():
		bindings[action] = InputMap.action_get_events(action)
		InputMap.action_erase_events(action)
	return bindings


func _draw_name(canvas: RID, usual: String) -> void:
	RenderingServer.canvas_item_clear(canvas)
	var color := PtLook.INK if _typed else PtLook.FAINT
	var text := _typed + "|" if _typed else usual
	var font := _field.get_theme_font("font")
	font.draw_string(canvas, Vector2(0, 18), text, 0, _field.size.x, FONT_SIZE, color)
	RenderingServer.force_draw()


func _hear(event: InputEvent) -> void:
	if not event is InputEventKey or event.keycode == KEY_UNKNOWN:
		return
	if not event.pressed:
		_down.erase(event.physical_keycode)
	elif event.keycode in [KEY_ENTER, KEY_KP_ENTER, KEY_ESCAPE] and not _is_over:
		_down = {event.physical_keycode: true}
		_is_over = true
		_is_kept = event.keycode != KEY_ESCAPE
	elif event.keycode == KEY_BACKSPACE:
		_typed = _typed.left(-1)
	elif event.unicode >= 32 and _typed.length() < LONGEST_NAME and not _is_over:
		_typed += char(event.unicode)
