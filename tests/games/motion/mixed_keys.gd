extends Node
## Reads the controls as one kind of game does: "events", "keys", "pad", "ui", "terse", or polled.

const ROLES: Array[String] = ["move_left", "move_right", "move_up", "move_down", "jump", "interact"]
const KEYS: Array[Key] = [KEY_A, KEY_D, KEY_W, KEY_S, KEY_SPACE, KEY_E]
const UI: Array[String] = ["ui_left", "ui_right", "ui_up", "ui_down", "ui_accept", "interact"]
const TERSE := {"p1_l": KEY_J, "p1_r": KEY_L, "p1_u": KEY_I, "p1_d": KEY_K}

var _traits: Dictionary
var _down := {}


func _init(traits: Dictionary) -> void:
	_traits = traits
	for action: String in ROLES + ["move_forward", "move_back", "run"]:
		if traits.has("pad"):
			InputMap.action_erase_events(action)
		elif (
			traits.has("keys") or traits.has("terse") or (traits.has("ui") and action != "interact")
		):
			InputMap.erase_action(action)
	for action: String in TERSE if traits.has("terse") else {}:
		var key := InputEventKey.new()
		key.keycode = TERSE[action]
		InputMap.add_action(action)
		InputMap.action_add_event(action, key)
	for index: int in ROLES.size() if traits.has("pad") else 0:
		var event: InputEvent = InputEventJoypadButton.new()
		if index < 4:
			event = InputEventJoypadMotion.new()
			event.axis = index >> 1
			event.axis_value = 1.0 if index & 1 else -1.0
		else:
			event.button_index = index - 4
		InputMap.action_add_event(ROLES[index], event)


func _unhandled_input(event: InputEvent) -> void:
	for index: int in ROLES.size():
		if _traits.has("keys"):
			if event is InputEventKey and event.keycode == KEYS[index]:
				_down[ROLES[index]] = event.pressed
		elif _traits.has("events") and event.is_action(ROLES[index]):
			_down[ROLES[index]] = event.is_pressed()


func holds(role: String) -> bool:
	if _traits.has("terse"):
		return ROLES.find(role) < 4 and Input.is_action_pressed(TERSE.keys()[ROLES.find(role)])
	if _traits.has("keys") or _traits.has("events"):
		return _down.get(role, false)
	return Input.is_action_pressed(UI[ROLES.find(role)] if _traits.has("ui") else role)


func direction() -> Vector2:
	var across := float(holds("move_right")) - float(holds("move_left"))
	var along := float(holds("move_down")) - float(holds("move_up"))
	var straight := across != 0.0 and (_traits.has("four") or _traits.has("step"))
	return Vector2(across, 0.0 if straight else along).normalized()
