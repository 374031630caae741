@tool
extends EditorPlugin
## Adds a file to each export. Then it takes the editor down as that quits, as some addons do.


class Stamp:
	extends EditorExportPlugin

	func _get_name() -> String:
		return "Stamp"

	func _export_begin(_tags: PackedStringArray, is_debug: bool, _to: String, _flags: int) -> void:
		add_file("res://stamp.txt", ("debug" if is_debug else "release").to_utf8_buffer(), false)


func _enter_tree() -> void:
	add_export_plugin(Stamp.new())


func _exit_tree() -> void:
	OS.kill(OS.get_process_id())
