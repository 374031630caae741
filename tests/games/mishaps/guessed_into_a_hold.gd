extends "../kit/flat.gd"
## The goal is out of reach, and the bench that the bot then tries never lets go.


func _ready() -> void:
	add_wall("Hedge", Rect2(400, 0, 20, 360)).set_script(preload("../kit/hatch.gd"))
	add_thing("Bench", Vector2(150, 60), func() -> void: locks = 1)
	goals = [{"at": add_trigger("Well", Vector2(560, 180), finish)}]
