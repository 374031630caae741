extends "../kit/story.gd"
## A notice lies over the only button for a second and a half.


func _ready() -> void:
	var menu := add_menu("Title")
	add_button(menu, "Play", finish)
	var notice := ColorRect.new()
	notice.size = Vector2(640, 360)
	menu.add_sibling(notice)
	get_tree().create_timer(1.5).timeout.connect(notice.hide)
	goals = [{"choose": "Play"}]
