extends "../kit/flat.gd"
## The gate goes a while after the lever. The bell beside it ends the game, and need not be tried.


func _ready() -> void:
	var gate := add_wall("Gate", Rect2(400, 0, 20, 360))
	add_thing("Bell", Vector2(100, 60), get_tree().quit)
	goals = [{"use": add_thing("Lever", Vector2(370, 180), _pull.bind(gate))}]


func _pull(gate: Node) -> void:
	stage = "pulled"
	goals = [{"at": add_trigger("Well", Vector2(560, 180), finish)}]
	get_tree().create_timer(6).timeout.connect(gate.queue_free)
