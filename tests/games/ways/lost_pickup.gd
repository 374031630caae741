extends "../kit/flat.gd"


func _ready() -> void:
	things = [{"node": add_thing("Ring", Vector2(200, 100), _pick_up), "gives": "ring"}]
	goals = [{"use": add_thing("Bride", Vector2(500, 100), _propose), "needs": "ring"}]


func _propose() -> void:
	if items.has("ring"):
		finish()


func _pick_up() -> void:
	things.pop_back()["node"].queue_free()
	if broken:
		add_caption("No room in your pocket.")
	else:
		items["ring"] = 1
