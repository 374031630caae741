extends "../kit/flat.gd"
## A door that nothing lists has a key of its own, which is named after it.


func _ready() -> void:
	var key := InputEventKey.new()
	key.keycode = KEY_O
	InputMap.add_action("open_hatch")
	InputMap.action_add_event("open_hatch", key)
	add_wall("Upper", Rect2(300, 0, 20, 150))
	add_wall("Lower", Rect2(300, 210, 20, 150))
	add_wall("Hatch", Rect2(300, 150, 20, 60)).set_script(preload("../kit/hatch.gd"))
	goals = [{"at": add_trigger("Well", Vector2(560, 180), finish)}]


func _process(_delta: float) -> void:
	if Input.is_action_just_pressed("open_hatch") and player.position.x > 260 and has_node("Hatch"):
		$Hatch.queue_free()
