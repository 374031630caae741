extends SceneTree
## The entry point, given to Godot with -s. It is compiled before the game's autoloads and classes
## exist and under the game's own warning settings, so it names nothing and loads the rest later.
##
## A game's class or autoload hides a type of ours with the same name, so ours all begin with Pt.
## It hides a global enum such as Key too, so we write int for those.

const CONFIG_VARIABLE: String = "PLAYTEST_HOOKS"
const MENU: String = "ui/menu.gd"
const WARNINGS: String = "debug/gdscript/warnings/enable"

var _config: Dictionary = {}
var _errors: Logger
var _called: Array[GDScript] = []


func _init() -> void:
	_config = JSON.parse_string(OS.get_environment(CONFIG_VARIABLE))
	OS.unset_environment(CONFIG_VARIABLE)
	# Under the TEST button a person plays, with their own saves and their own luck.
	if _config["entry"] != MENU:
		_refuse_a_real_profile()
		var run_seed: float = _config["seed"]
		seed(int(run_seed))
		_share_config()
	_errors = load_quietly("core/errors.gd").new()
	OS.add_logger(_errors)


func _initialize() -> void:
	@warning_ignore("return_value_discarded")
	root.tree_entered.connect(_shape_window, CONNECT_ONE_SHOT)
	var warned: bool = set_warnings(false)
	var entry: String = _config["entry"]
	var errors_before: int = _script_errors()
	var driver: Node = load_quietly(entry).new(self, _config, _errors)
	warned = set_warnings(warned)
	var main_scene: String = ProjectSettings.get_setting_with_override("application/run/main_scene")
	var packed: PackedScene = load(main_scene)
	if packed != null:
		var scene: Node = packed.instantiate()
		root.add_child(scene)
		current_scene = scene
	elif _script_errors() == errors_before:
		_die("The main scene does not load: " + main_scene)
	root.add_child(driver, false, Node.INTERNAL_MODE_BACK)


## Compiles a file of the hooks, named from their folder.
func load_quietly(file: String) -> GDScript:
	var own: Script = get_script()
	var warned: bool = set_warnings(false)
	var errors_before: int = _script_errors()
	var script: GDScript = load(own.resource_path.get_base_dir().path_join(file))
	warned = set_warnings(warned)
	# Once the game runs, a new error may be that of one of its threads.
	if _script_errors() > errors_before and not root.is_inside_tree():
		_die("The hooks do not compile in this project. Please report it, with this output.")
	return script


## A project may make any warning an error, but that is meant for its own scripts.
func set_warnings(enabled: bool) -> bool:
	var before: bool = ProjectSettings.get_setting(WARNINGS, true)
	ProjectSettings.set_setting(WARNINGS, enabled)
	ProjectSettings.settings_changed.emit()
	return before


func _script_errors() -> int:
	return 0 if _errors == null else _errors.get("script_errors")


## Quitting would still start the autoloads, and one of them might save.
func _refuse_a_real_profile() -> void:
	var profile: String = _config["profile"]
	if not OS.get_user_data_dir().simplify_path().begins_with(profile.simplify_path()):
		_die("Refusing to play: user:// is %s, outside the profile." % OS.get_user_data_dir())


## The game's scripts name some of ours, which would then be compiled under its warning settings.
func _share_config() -> void:
	var shared: GDScript = load_quietly("core/shared.gd")
	shared.set("config", _config)
	shared.set("needs_real_time", _config["needs_real_time"])
	for file: String in _config["called"]:
		_called.append(load_quietly(file))


func _die(reason: String) -> void:
	printerr(reason)
	@warning_ignore("return_value_discarded")
	OS.kill(OS.get_process_id())


## Headless, the window is 64 pixels wide, and popups must be inside it to take our input.
func _shape_window() -> void:
	root.gui_embed_subwindows = true
	if DisplayServer.get_name() != "headless":
		return
	var size: Vector2i = Vector2i.ZERO
	for axis: int in 2:
		var side: String = ["width", "height"][axis]
		size[axis] = ProjectSettings.get_setting("display/window/size/window_%s_override" % side)
		if size[axis] <= 0:
			size[axis] = ProjectSettings.get_setting("display/window/size/viewport_%s" % side)
	root.size = size
