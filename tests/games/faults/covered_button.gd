extends "../kit/story.gd"


func _ready() -> void:
	var menu := add_menu("Title")
	add_button(menu, "Play", finish)
	var fade := ColorRect.new()
	fade.name = "Fade"
	fade.color = Color.TRANSPARENT
	fade.size = Vector2(640, 360)
	fade.mouse_filter = Control.MOUSE_FILTER_STOP if broken else Control.MOUSE_FILTER_IGNORE
	menu.add_sibling(fade)
	goals = [{"choose": "Play"}]
