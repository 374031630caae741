extends RefCounted
## Tells Python which input actions the game has, and what each is bound to.

const PtHands := preload("../input/hands.gd")
const PtJsonData := preload("../core/json_data.gd")

const BUILT_IN: Array[StringName] = [
	&"ui_accept", &"ui_cancel", &"ui_left", &"ui_right", &"ui_up", &"ui_down"
]

var _told: Variant = null


## The twin of Inputs in core/facts.py, or null if nothing has changed since the last call.
func news(controls: Dictionary) -> Variant:
	var actions := {}
	for action: StringName in InputMap.get_actions():
		if action in BUILT_IN or not action.begins_with("ui_"):
			actions[action] = PtHands.bindings_of(action).map(_written)
	if _told != null and actions == _told:
		return null
	_told = actions
	return {"actions": actions, "told": PtJsonData.data(controls)}


func _written(event: InputEvent) -> String:
	if event is InputEventKey:
		var modifiers := OS.get_keycode_string(event.get_modifiers_mask() | KEY_A).left(-1)
		return "key:" + modifiers + OS.get_keycode_string(PtHands.code_of(event))
	if event is InputEventMouseButton:
		return "mouse:%d" % event.button_index
	var is_a_pads := event is InputEventJoypadButton or event is InputEventJoypadMotion
	return PtHands.key_of(event) if is_a_pads else event.as_text()
