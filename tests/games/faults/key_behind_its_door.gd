extends "../kit/flat.gd"


func _ready() -> void:
	add_wall("UpperFence", Rect2(300, 0, 20, 150))
	add_wall("LowerFence", Rect2(300, 210, 20, 150))
	var gate := add_thing("Gate", Vector2(290, 180), _unlock)
	add_wall("Bars", Rect2(300, 150, 20, 60)).reparent(gate)
	var hook := add_thing("Hook", Vector2(500 if broken else 100, 60), _take_key)
	things = [{"node": gate, "needs": "key"}, {"node": hook, "gives": "key", "once": true}]
	goals = [{"use": add_thing("Well", Vector2(560, 280), finish)}]


func _take_key() -> void:
	items["key"] = 1


func _unlock() -> void:
	if items.has("key"):
		things.pop_front()["node"].queue_free()
	else:
		say("It is locked.")
