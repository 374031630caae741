extends Control


func _ready() -> void:
	if Rig.is_saved():
		_open.call_deferred("res://cellar.tscn")


func _on_first_pressed() -> void:
	get_tree().quit()


func _on_second_pressed() -> void:
	_open("res://yard.tscn")


func _open(scene: String) -> void:
	if get_tree().change_scene_to_file(scene) != OK:
		push_error(scene)
