extends "../kit/flat.gd"


func _ready() -> void:
	add_wall("UpperFence", Rect2(300, 0, 20, 150))
	add_wall("LowerFence", Rect2(300, 210, 20, 150))
	add_wall("Barrel", Rect2(295, 150, 30, 46 if broken else 34))
	goals = [{"use": add_thing("Well", Vector2(560, 80), finish)}]
