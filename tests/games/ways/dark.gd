extends "../kit/flat.gd"


func _ready() -> void:
	var curtain := ColorRect.new()
	curtain.name = "Curtain"
	curtain.color = Color.BLACK if broken else Color.TRANSPARENT
	curtain.size = Vector2(640, 360)
	_screen.add_child(curtain)
	add_wall("Hedge", Rect2(300, 40, 20, 320))
	goals = [{"at": add_trigger("Well", Vector2(600, 330), finish)}]
