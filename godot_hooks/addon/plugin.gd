@tool
extends EditorPlugin
## An editor plugin that makes Play start the game through play.gd, which adds the TEST button.
##
## The .gdignore beside this file keeps the whole folder out of every export.


func _enter_tree() -> void:
	var methods: Array[Dictionary] = ClassDB.class_get_method_list("EditorPlugin", true)
	if not methods.any(func(method: Dictionary) -> bool: return method["name"] == "_run_scene"):
		push_warning("This version of Godot cannot add the TEST button. Use `playtest dev` instead.")


func _run_scene(scene: String, arguments: PackedStringArray) -> PackedStringArray:
	var main: String = ProjectSettings.get_setting("application/run/main_scene")
	var own: Script = get_script()
	# play.gd would take the place of the game's own main loop.
	if ProjectSettings.get_setting("application/run/main_loop_type") not in ["", "SceneTree"]:
		return arguments
	# Only the main scene gets the button. Any other scene is being run by itself, for editing.
	if scene.is_empty() or ResourceUID.ensure_path(scene) == ResourceUID.ensure_path(main):
		return PackedStringArray(["-s", own.resource_path.get_base_dir() + "/play.gd"]) + arguments
	return arguments
