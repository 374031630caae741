extends "../kit/story.gd"
## Made on a system that ignores the case of file names.


func _ready() -> void:
	var travel := get_tree().change_scene_to_file.bind("res://RPG/Porch.tscn")
	add_button(add_menu("Title"), "Play", travel)
