extends RefCounted
## Translates an action, or a key of another device, into presses on the run's only device.

const PtDevice := preload("device.gd")
const PtLexicon := preload("../core/lexicon.gd")
const PtShared := preload("../core/shared.gd")

const ACCEPT := &"ui_accept"

var _root: Window
## For each key or stick that is down: its name with its direction, and the bindings that it holds.
var _keys: Dictionary[String, String] = {}
var _bindings: Dictionary[String, Array] = {}


func _init(root: Window) -> void:
	_root = root


## Returns the bindings that change, each with whether it is down now. [param key] names the event.
func translate(event: InputEvent, key: String, is_down: bool) -> Dictionary[InputEvent, bool]:
	var source := key.rstrip("+-")
	if key.is_empty() or (is_down and _keys.get(source) == key):
		return {}
	var wanted := _bindings_for(event, key) if is_down else []
	var concerned: Array = _bindings.get(source, []) + wanted
	var before := concerned.map(_strength_of)
	_keys[source] = key if is_down else ""
	_bindings[source] = wanted
	var changes: Dictionary[InputEvent, bool] = {}
	for index: int in concerned.size():
		var binding: InputEvent = concerned[index].duplicate()
		var strength := _strength_of(binding)
		if strength != before[index]:
			binding.set("axis_value", strength)
			changes[binding] = strength != 0.0
	return changes


## Returns a binding's combined value. Two keys may hold one button, and opposite keys cancel out.
func _strength_of(binding: InputEvent) -> float:
	var sum := 0.0
	for held: Array in _bindings.values():
		for other: InputEvent in held.filter(binding.is_match.bind(false)):
			sum += other.axis_value if other is InputEventJoypadMotion else 1.0
	return signf(sum)


func _bindings_for(event: InputEvent, key: String) -> Array:
	var focus := _root.gui_get_focus_owner()
	if event is InputEventKey and (focus is LineEdit or focus is TextEdit):
		PtDevice.note_missing("field", focus.name, {"key": key})
		return []
	var actions := _actions_of(event)
	if actions.is_empty():
		PtDevice.note_missing("key", key, {"key": key})
	var bindings := []
	for action: StringName in actions:
		var binding := PtDevice.binding_of(action)
		if binding == null:
			PtDevice.note_missing("action", action, {"key": key})
			binding = _in_place_of_accept() if action == ACCEPT else null
		if binding != null and not bindings.any(binding.is_match):
			bindings.append(binding)
	return bindings


## Returns the actions that an event stands for. The game's own replace the engine's, since Escape
## is often in both, and two presses would close a menu and open it again.
func _actions_of(event: InputEvent) -> Array:
	var all := InputMap.get_actions().filter(event.is_action_pressed)
	var own := all.filter(func(it: String) -> bool: return not it.begins_with("ui_"))
	if own.is_empty():
		return all.slice(0, 1)
	return own + ([ACCEPT] if ACCEPT in all and PtDevice.binding_of(ACCEPT) != null else [])


## Returns what a person would try for an unbound ui_accept: the "use" button, or the first button.
func _in_place_of_accept() -> InputEvent:
	if PtDevice.has("mouse") and _root.gui_get_hovered_control() is BaseButton:
		return null
	var lexicon := PtLexicon.new(PtShared.config["lexicon"])
	for action: StringName in InputMap.get_actions():
		if lexicon.says("using", action) and PtDevice.binding_of(action) != null:
			return PtDevice.binding_of(action)
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	return [InputEventJoypadButton.new(), click].filter(PtDevice.can_make).pop_front()
