extends "../kit/flat.gd"


func _ready() -> void:
	stages = ["start", "toll_paid", "end"]
	add_wall("UpperFence", Rect2(300, 0, 20, 160))
	add_wall("LowerFence", Rect2(300, 200, 20, 160))
	add_trigger("Border", Vector2(310, 180), _cross)
	goals = [{"use": add_thing("Tollhouse", Vector2(500, 60), _pay)}]


func _pay() -> void:
	stage = "toll_paid"
	goals = [{"at": get_node("Border")}]


func _cross() -> void:
	if broken or stage == "toll_paid":
		finish()
