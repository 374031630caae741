extends SceneTree
## A main loop that starts the game as usual, and adds pytest-playtest's TEST button to it.

const FORMAT: int = 1
const WARNINGS: String = "debug/gdscript/warnings/enable"
const SOURCE: String = "SOURCE is the folder, wheel or Git URL that you got pytest-playtest from."
const NO_PYTHON: String = (
	"Python was not found. Install Python 3.11 or newer, then run:\n\n"
	+ "pip install SOURCE\nplaytest init --editor\n\n"
	+ SOURCE
)
const NO_PACKAGE: String = (
	"pytest-playtest is not installed for %s. Run:\n\n"
	+ "%s -m pip install SOURCE\n\n"
	+ SOURCE
	+ " If it is in another environment, run `playtest init --editor` there."
)
const TOO_OLD: String = "This addon is out of date. Delete it, and run `playtest init --editor`."

var _thread: Thread = Thread.new()


func _initialize() -> void:
	# With a scene among its arguments, the engine loads that by itself.
	if not OS.get_cmdline_args().has("--scene"):
		var main: String = ProjectSettings.get_setting_with_override("application/run/main_scene")
		var packed: PackedScene = load(main)
		var scene: Node = packed.instantiate()
		root.add_child(scene)
		current_scene = scene
	@warning_ignore("return_value_discarded")
	_thread.start(_ask_python)


func _finalize() -> void:
	_thread.wait_to_finish()


func _ask_python() -> void:
	var game: String = ProjectSettings.globalize_path("res://")
	var problem: String = NO_PYTHON
	for python: String in _pythons(game):
		var command: PackedStringArray = [python, "-m", "pytest_playtest.cli", "dev", game]
		command.append_array(["--godot", OS.get_executable_path()])
		var output: Array = []
		var status: int = OS.execute(
			python, command.slice(1) + PackedStringArray(["--describe"]), output
		)
		var json: JSON = JSON.new()
		if status == 0 and json.parse(str(output[0])) == OK and json.data is Dictionary:
			_show.call_deferred(json.data, command)
			return
		if problem == NO_PYTHON and OS.execute(python, ["--version"], []) == 0:
			problem = NO_PACKAGE % [python, python]
	_explain.call_deferred(problem)


## Returns the Pythons to try: PLAYTEST_PYTHON, or else the addon's, the project's and the system's.
func _pythons(game: String) -> Array[String]:
	var own: Script = get_script()
	var noted: String = own.resource_path.get_base_dir() + "/python.txt"
	if OS.has_environment("PLAYTEST_PYTHON"):
		return [OS.get_environment("PLAYTEST_PYTHON")]
	var files: Array[String] = [game + ".venv/bin/python", game + ".venv/Scripts/python.exe"]
	if FileAccess.file_exists(noted):
		files.push_front(FileAccess.get_file_as_string(noted).strip_edges())
	var found: Array[String] = files.filter(FileAccess.file_exists)
	found.append_array(["python3", "python"])
	return found


func _show(config: Dictionary, command: PackedStringArray) -> void:
	if config.get("format") != FORMAT or config.has("error"):
		_explain(str(config.get("error", TOO_OLD)))
		return
	config["command"] = command
	# A project may make any warning an error, but that is meant for its own scripts.
	var warned: bool = ProjectSettings.get_setting(WARNINGS, true)
	ProjectSettings.set_setting(WARNINGS, false)
	ProjectSettings.settings_changed.emit()
	var script: GDScript = load(str(config["script"]))
	ProjectSettings.set_setting(WARNINGS, warned)
	ProjectSettings.settings_changed.emit()
	var menu: Node = script.new(self, config, null)
	root.add_child(menu, false, Node.INTERNAL_MODE_BACK)


## Shows a plain TEST button that only says what is wrong.
func _explain(problem: String) -> void:
	print("Playtest: ", problem)
	var layer: CanvasLayer = CanvasLayer.new()
	layer.layer = 128
	layer.process_mode = Node.PROCESS_MODE_ALWAYS
	var dialog: AcceptDialog = AcceptDialog.new()
	dialog.visible = false
	dialog.title = "Playtest"
	dialog.dialog_text = problem
	dialog.dialog_autowrap = true
	dialog.force_native = true
	var button: Button = Button.new()
	button.text = "TEST"
	button.focus_mode = Control.FOCUS_NONE
	@warning_ignore("return_value_discarded")
	button.pressed.connect(dialog.popup_centered.bind(Vector2i(520, 0)))
	dialog.theme = ThemeDB.get_default_theme()
	button.theme = dialog.theme
	layer.add_child(button)
	layer.add_child(dialog)
	root.add_child(layer, false, Node.INTERNAL_MODE_BACK)
	button.set_anchors_and_offsets_preset(
		Control.PRESET_BOTTOM_RIGHT, Control.PRESET_MODE_MINSIZE, 12
	)
