@tool
extends EditorPlugin
## Has the editor's Play start the game through play.gd.
##
## The .gdignore beside this file keeps the whole folder out of every export.


func _enter_tree() -> void:
	var methods: Array[Dictionary] = ClassDB.class_get_method_list("EditorPlugin", true)
	if not methods.any(func(method: Dictionary) -> bool: return method["name"] == "_run_scene"):
		push_warning("This editor lets no addon put TEST on Play. Use `playtest dev` instead.")


func _run_scene(scene: String, arguments: PackedStringArray) -> PackedStringArray:
	var main: String = ProjectSettings.get_setting("application/run/main_scene")
	var own: Script = get_script()
	# play.gd would take the place of the game's own main loop.
	if ProjectSettings.get_setting("application/run/main_loop_type") not in ["", "SceneTree"]:
		return arguments
	# A scene that is run by itself is being worked on, and has no menu.
	if scene.is_empty() or ResourceUID.ensure_path(scene) == ResourceUID.ensure_path(main):
		return PackedStringArray(["-s", own.resource_path.get_base_dir() + "/play.gd"]) + arguments
	return arguments
