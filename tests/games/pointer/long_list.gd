extends "../kit/story.gd"
## The list is far wider than its buttons, and the last of them is out of sight.


func _ready() -> void:
	var scroller := ScrollContainer.new()
	scroller.size = Vector2(600, 100)
	_screen.add_child(scroller)
	var list := VBoxContainer.new()
	scroller.add_child(list)
	for number: int in 9:
		add_button(list, "Topic %d" % number, finish if number == 8 else list.show)
		list.get_child(-1).focus_mode = Control.FOCUS_NONE
	goals = [{"choose": "Topic 8"}]
