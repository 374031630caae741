extends "../kit/story.gd"
## When broken, the last topics lie below the window, where only the keys can get to them.


func _ready() -> void:
	var list := add_menu("Topics")
	list.position.y = get_viewport().get_visible_rect().size.y - (80 if broken else 300)
	for number: int in 6:
		add_button(list, "Topic %d" % number, finish if number == 5 else list.show)
	list.get_child(0).grab_focus()
	goals = [{"choose": "Topic 5"}]
