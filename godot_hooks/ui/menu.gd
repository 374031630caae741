extends Node
## Shows the TEST button over the menus of a game that a person is playing with their own saves.
##
## Start writes a request file. Python deletes it once the test is running, and this game then ends.

const PtOverlay := preload("overlay.gd")
const PtScreen := preload("../observe/ui/screen.gd")
const PtTestWindow := preload("test_window.gd")

const POLL_MSEC := 100

var _config: Dictionary
var _root: Window
var _screen: PtScreen
var _overlay: PtOverlay
var _window: PtTestWindow
var _button := Button.new()
var _shade := ColorRect.new()
var _was_paused := false
var _mouse_mode := Input.MOUSE_MODE_VISIBLE
var _game_input_disabled := false
var _requested := false
var _python_pid := -1
var _next_poll := 0


func _init(tree: SceneTree, config: Dictionary, _errors: Logger) -> void:
	name = "Playtest"
	process_mode = PROCESS_MODE_ALWAYS
	_config = config
	_root = tree.root
	_screen = PtScreen.new(tree, self)
	_overlay = PtOverlay.new(_root)
	_button.text = "TEST"
	_button.theme_type_variation = "Primary"
	_button.focus_mode = Control.FOCUS_NONE
	_button.custom_minimum_size = Vector2(84, 34)
	_button.pressed.connect(open)
	_shade.color = Color(0, 0, 0, 0.6)
	_shade.set_anchors_preset(Control.PRESET_FULL_RECT)
	_shade.hide()
	_window = PtTestWindow.new(config["offer"])
	_window.closed.connect(_close)
	_window.started.connect(_request)
	_overlay.pin(_window, PtOverlay.MIDDLE, 0, _shade)
	_overlay.pin(_button, PtOverlay.BOTTOM_RIGHT)
	_overlay.content.add_child(_shade)
	add_child(_overlay)


func _ready() -> void:
	_root.window_input.connect(_route)
	if _config["offer"]["notice"]:
		open.call_deferred()


func _process(_delta: float) -> void:
	if Time.get_ticks_msec() < _next_poll:
		return
	_next_poll = Time.get_ticks_msec() + POLL_MSEC
	_button.visible = not _shade.visible and _is_in_a_menu()
	if not _requested:
		return
	if not FileAccess.file_exists(_config["request"]):
		# Quitting would let the game save over the player's own files.
		OS.kill(OS.get_process_id())
	elif _config.has("command") and (_python_pid < 0 or not OS.is_process_running(_python_pid)):
		_requested = false
		DirAccess.remove_absolute(_config["request"])
		_window.show_problem("The test did not start. Run `playtest dev` in a terminal to see why.")


## Opens the TEST window. The game is paused, so that it cannot poll the keys typed there.
func open() -> void:
	_was_paused = get_tree().paused
	_mouse_mode = Input.mouse_mode
	get_tree().paused = true
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	_shade.show()
	_button.hide()
	_window.take_focus()


func _close() -> void:
	get_tree().paused = _was_paused
	Input.mouse_mode = _mouse_mode
	_shade.hide()


func _is_in_a_menu() -> bool:
	_screen.refresh()
	var main := ResourceUID.ensure_path(ProjectSettings.get_setting("application/run/main_scene"))
	var scene := get_tree().current_scene
	var in_main := scene != null and scene.scene_file_path == main
	return in_main or get_tree().paused or _screen.controls.keys().any(_screen.shows)


## Gives an event to the overlay, and disables the game's GUI input while the overlay is in use.
func _route(event: InputEvent) -> void:
	var ours := _shade.visible
	var free := Input.mouse_mode != Input.MOUSE_MODE_CAPTURED
	if event is InputEventMouse and free:
		ours = ours or _overlay.covers(_button, event.position)
		_overlay.push_input(event)
	elif ours:
		var popup_open := not _overlay.get_embedded_subwindows().is_empty()
		_overlay.push_input(event)
		if _is_key(event, KEY_ESCAPE) and not popup_open and not _overlay.is_input_handled():
			_close()
	elif _button.visible and _is_key(event, KEY_F6):
		ours = true
		open()
	if ours != _game_input_disabled:
		_game_input_disabled = ours
		_root.gui_disable_input = ours


func _is_key(event: InputEvent, key: int) -> bool:
	return event is InputEventKey and event.pressed and event.keycode == key


func _request(request: Dictionary) -> void:
	var path: String = _config["request"]
	var file := FileAccess.open(path + ".part", FileAccess.WRITE)
	if file == null:
		_window.show_problem("Cannot write %s. Set PLAYTEST_CACHE to a writable folder." % path)
		return
	file.store_string(JSON.stringify(request))
	file.close()
	_requested = DirAccess.rename_absolute(path + ".part", path) == OK
	# Under the editor, F8 would kill this process, so the test gets a process of its own.
	if _config.has("command"):
		var command: PackedStringArray = _config["command"]
		OS.set_environment("PLAYTEST_DEV_REQUEST", path)
		_python_pid = OS.create_process(command[0], command.slice(1))
