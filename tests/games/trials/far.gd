extends "../kit/flat.gd"
## The well lies beyond a long row of hedges, each with its gap at the other end.


func _ready() -> void:
	for wall: String in ["North", "South", "East"]:
		get_node(wall).free()
	add_wall("Top", Rect2(0, -20, 9000, 20))
	add_wall("Bottom", Rect2(0, 1000, 9000, 20))
	add_wall("Left", Rect2(-20, 0, 20, 1000))
	for number: int in 13:
		add_wall("Hedge", Rect2(400 + number * 400, number % 2 * 300, 20, 700))
	goals = [{"at": add_trigger("Well", Vector2(5800, 180), finish)}]
