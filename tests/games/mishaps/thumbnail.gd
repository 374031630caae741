extends "../kit/story.gd"


func _ready() -> void:
	add_button(add_menu("Title"), "Play", _take_thumbnail)


func _take_thumbnail() -> void:
	get_viewport().get_texture().get_image().resize(32, 18)
	finish()
