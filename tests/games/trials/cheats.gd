extends "../kit/flat.gd"
## The sign is dead, the well is walled off, and no key is named for interacting. One action for
## developers is there from the start, and a slow one once the sign has gone.


func _ready() -> void:
	InputMap.action_erase_events("interact")
	_add_action("tp", KEY_T)
	add_wall("Hedge", Rect2(400, 0, 20, 360))
	goals = [{"use": add_thing("Sign", Vector2(160, 180), func() -> void: pass)}]
	await get_tree().create_timer(8).timeout
	$Sign.queue_free()
	goals = [{"at": add_trigger("Well", Vector2(560, 180), finish)}]
	_add_action("onwards", KEY_N)


func _input(event: InputEvent) -> void:
	if event.is_action_pressed("tp"):
		player.position = Vector2(480, 180)
	elif InputMap.has_action("onwards") and event.is_action_pressed("onwards"):
		get_tree().create_timer(1).timeout.connect(finish)


func _add_action(action: String, code: Key) -> void:
	var key := InputEventKey.new()
	key.physical_keycode = code
	InputMap.add_action(action)
	InputMap.action_add_event(action, key)
