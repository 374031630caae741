extends "../kit/story.gd"
## A backdrop dims a button that keys still reach. When broken, it is left there invisible.


func _ready() -> void:
	var menu := add_menu("Title")
	add_button(menu, "Play", finish).grab_focus()
	var backdrop := ColorRect.new()
	backdrop.name = "Backdrop"
	backdrop.color = Color(0, 0, 0, 0.0 if broken else 0.4)
	backdrop.size = get_viewport().get_visible_rect().size
	menu.add_sibling(backdrop)
	goals = [{"choose": "Play"}]
