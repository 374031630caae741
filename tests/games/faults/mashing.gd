extends "../kit/flat.gd"

var _opening := false


func _ready() -> void:
	goals = [{"use": add_thing("Guard", Vector2(300, 100), _talk)}]


func _talk() -> void:
	if _opening:
		locks += int(broken)
		return
	_opening = true
	locks += 1
	await get_tree().create_timer(0.2).timeout
	await say("You may pass.")
	_opening = false
	locks -= 1
	if not has_node("Gate"):
		goals = [{"at": add_trigger("Gate", Vector2(560, 200), finish)}]
