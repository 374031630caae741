extends "../kit/flat.gd"


func _ready() -> void:
	goals = [{"use": add_thing("Guard", Vector2(300, 100), _talk)}]


func _talk() -> void:
	locks = 1
	var reply := await say("Friend or foe?", ["Foe", "Friend"])
	if not has_node("Gate"):
		goals = [{"at": add_trigger("Gate", Vector2(560, 200), finish)}]
	if broken and reply == "Foe":
		return
	locks = 0
