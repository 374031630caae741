extends RefCounted
## Sends the input events that a person's keyboard, mouse or pad would. No other file makes input.
##
## An "action" is the name of an InputMap action, or "key:W" or "mouse:1" for a game without one.
## "double:1" is the second press of a double click, and "touch" is a finger at the pointer.
## "pad:0" is a button of a pad, "axis:1-" its stick tilted fully, and "axis:1-0.5" halfway.
##
## In a run that is limited to one device, translator.gd replaces the events of other devices.

## Emitted for every event that the game is given, in the form that a recording stores.
signal sent(fields: Dictionary)

const PtDevice := preload("device.gd")
const PtEventCodec := preload("event_codec.gd")
const PtNotes := preload("../core/notes.gd")
const PtSecrets := preload("../core/secrets.gd")
const PtShared := preload("../core/shared.gd")

## Events with this metadata were sent by the hooks, and not by a person.
const MARK := &"playtest"
const TOUCH := "touch"
## A stick that is tilted this far counts as pressed.
const TILTED := 0.2

var _root: Window
var _held: Dictionary[String, InputEvent] = {}
var _pointer := Vector2.ZERO
var _buttons := 0
var _codec := PtEventCodec.new()
## A translator.gd, in a run that is limited to one device.
var _translator: RefCounted
var _is_typing_a_secret := false
var _keyboard := _device_id(&"DEVICE_ID_KEYBOARD")
var _mouse := _device_id(&"DEVICE_ID_MOUSE")


func _init(root: Window) -> void:
	_root = root
	if PtDevice.is_limited():
		_translator = Engine.get_main_loop().load_quietly("input/translator.gd").new(root)


## Returns an action's events. The first is the one that is sent: that of the run's only device, or
## else a key, or else a mouse button.
static func bindings_of(action: StringName) -> Array[InputEvent]:
	var ordered: Array[InputEvent] = []
	if PtDevice.is_limited() and PtDevice.binding_of(action) != null:
		ordered.append(PtDevice.binding_of(action))
	for kind: String in ["InputEventKey", "InputEventMouseButton", "InputEvent"]:
		for event: InputEvent in InputMap.action_get_events(action):
			if event.is_class(kind) and not ordered.has(event):
				ordered.append(event)
	return ordered


static func code_of(key: InputEventKey) -> int:
	var code: int = key.keycode if key.keycode != KEY_NONE else key.physical_keycode
	return code if code != KEY_NONE else key.key_label


## Returns the key or button of an event as an action, or "" if it has none. A key whose physical
## position differs from that on a US keyboard also names the position: "key:Z@W".
static func key_of(event: InputEvent) -> String:
	if event is InputEventKey:
		var codes: Array[int] = [code_of(event)]
		if not event.physical_keycode in [KEY_NONE, codes[0]]:
			codes.append(event.physical_keycode)
		return "key:" + "@".join(codes.map(OS.get_keycode_string))
	if event is InputEventJoypadButton:
		return "pad:%d" % event.button_index
	if event is InputEventJoypadMotion:
		return "axis:%d%s" % [event.axis, "-" if event.axis_value < 0.0 else "+"]
	if event.device == InputEvent.DEVICE_ID_EMULATION:
		return ""
	if event is InputEventMouseButton:
		return "mouse:%d" % event.button_index
	return TOUCH if event is InputEventScreenTouch else ""


## Returns the same as [method key_of], or the action's name for an InputEventAction.
static func key_or_action_of(event: InputEvent) -> String:
	return event.action if event is InputEventAction else key_of(event)


static func is_down(event: InputEvent) -> bool:
	if event is InputEventJoypadMotion:
		return absf(event.axis_value) >= TILTED
	return event.is_pressed()


## Returns whether the pointer's place may matter to this action.
static func is_mouse(action: String) -> bool:
	if not PtDevice.has("mouse"):
		return false
	if not InputMap.has_action(action):
		return action == TOUCH or action.begins_with("mouse:") or action.begins_with("double:")
	var is_a_click := func(event: InputEvent) -> bool: return event is InputEventMouseButton
	return InputMap.action_get_events(action).any(is_a_click)


## Returns whether there is an event to send for this action.
func can(action: String) -> bool:
	if InputMap.has_action(action):
		return not InputMap.action_get_events(action).is_empty()
	return _binding(action) != null


## Presses an action and keeps it down.
func hold(action: String) -> void:
	if _held.has(action):
		return
	var event := _binding(action)
	if event != null:
		_held[action] = event
		_send_state(event, true)


func release(action: String) -> void:
	if _held.has(action):
		_send_state(_held[action], false)
		_held.erase(action)


func release_all(except: Array = []) -> void:
	for action: String in _held.keys():
		if not action in except:
			release(action)


func holds_any() -> bool:
	return not _held.is_empty()


## Presses held actions again that a person's key or the window's loss of focus has released.
func restore() -> void:
	for action: String in _held:
		if InputMap.has_action(action) and not Input.is_action_pressed(action):
			_send_state(_held[action], true)


## Presses or releases the key that types one character.
func type(character: String, pressed: bool) -> void:
	var event := InputEventKey.new()
	event.unicode = character.unicode_at(0)
	if event.unicode < 128:
		event.keycode = character.to_upper().unicode_at(0)
		event.physical_keycode = event.keycode
	_send_state(event, pressed)


## Replaces the focused field's text by typing a secret variable's value, all within this frame.
func type_secret(variable: String) -> void:
	sent.emit({"kind": PtSecrets.KIND, "name": variable})
	if not PtSecrets.values.has(variable):
		PtSecrets.unset.append(variable)
		return
	PtNotes.add("secret", "A secret field got its text from %s." % variable)
	PtSecrets.keep(variable, PtSecrets.values[variable])
	PtSecrets.expect_tokens()
	_is_typing_a_secret = true
	hold("ui_text_select_all")
	release("ui_text_select_all")
	for character: String in PtSecrets.values[variable]:
		type(character, true)
		type(character, false)
	_is_typing_a_secret = false


## Sends one input of a recording. Returns its event, or null if the input is not an event.
func replay(fields: Dictionary) -> InputEvent:
	var event := _codec.decode(fields)
	if event != null:
		send(event)
	elif fields.get("kind") == PtSecrets.KIND:
		type_secret(str(fields.get("name")))
	return event


## Resizes the window to [width, height], as a recording stores it.
func resize_window(sides: Array) -> void:
	if _root.size != Vector2i(sides[0], sides[1]):
		_root.size = Vector2i(sides[0], sides[1])


## Moves the mouse to a point in the root viewport's coordinates.
func point(position: Vector2) -> void:
	var in_window := _root.get_final_transform() * position
	var relative := in_window - _pointer
	_pointer = in_window
	if not PtDevice.has("mouse"):
		PtDevice.note_missing("pointer")
	look(relative)


## Moves the mouse by a number of pixels, as in mouse look.
func look(relative: Vector2) -> void:
	var event := InputEventMouseMotion.new()
	event.position = _pointer
	event.global_position = _pointer
	event.relative = relative
	event.screen_relative = relative
	event.button_mask = _buttons
	# A popup ignores a pointer with no velocity. Only a run limited to the mouse points in popups.
	event.velocity = relative if PtDevice.is_limited() else Vector2.ZERO
	send(event)


## Gives the game an event, which it sees on the next frame.
func send(event: InputEvent) -> void:
	if not PtDevice.can_make(event):
		var key := key_or_action_of(event)
		var completed := _completed(event.duplicate())
		var changes: Dictionary = _translator.translate(completed, key, is_down(event))
		for binding: InputEvent in changes:
			_send_state(_completed(binding), changes[binding])
		return
	if event.device == 0 and (event is InputEventKey or event is InputEventMouse):
		event.device = _keyboard if event is InputEventKey else _mouse
	event.set_meta(MARK, true)
	if not _is_typing_a_secret:
		sent.emit(_codec.encode(event))
	# The engine itself asks the screen where the pointer is, for hovering and for drags.
	if event is InputEventMouseMotion and PtShared.config["moves_pointer"]:
		Input.warp_mouse(event.position)
	# An unbuffered event would be stale by the time _process asks what was just pressed.
	var accumulated := Input.use_accumulated_input
	Input.use_accumulated_input = true
	Input.parse_input_event(event)
	Input.use_accumulated_input = accumulated


## Returns a device's id. From Godot 4.7 on, keyboard and mouse have their own, and 0 may be a pad.
static func _device_id(constant: StringName) -> int:
	if not ClassDB.class_has_integer_constant(&"InputEvent", constant):
		return 0
	return ClassDB.class_get_integer_constant(&"InputEvent", constant)


func _send_state(binding: InputEvent, pressed: bool) -> void:
	var event: InputEvent = binding.duplicate()
	if event is InputEventJoypadMotion:
		event.axis_value = event.axis_value if pressed else 0.0
	else:
		event.pressed = pressed
	if event is InputEventMouseButton:
		var bit: int = 1 << (event.button_index - 1)
		_buttons = _buttons | bit if pressed else _buttons & ~bit
		event.button_mask = _buttons
		event.position = _pointer
		event.global_position = _pointer
		event.double_click = event.double_click and pressed
	elif event is InputEventScreenTouch:
		event.position = _pointer
	send(event)


func _binding(action: String) -> InputEvent:
	if action.begins_with("key:"):
		var key := InputEventKey.new()
		var names := action.trim_prefix("key:").split("@")
		key.keycode = OS.find_keycode_from_string(names[0])
		key.physical_keycode = OS.find_keycode_from_string(names[-1])
		return _completed(key) if key.keycode != KEY_NONE else null
	if action.begins_with("mouse:") or action.begins_with("double:"):
		var button := InputEventMouseButton.new()
		button.button_index = action.get_slice(":", 1).to_int()
		button.double_click = action.begins_with("double:")
		return button
	if action.begins_with("pad:") or action.begins_with("axis:"):
		return _pad_event(action)
	if not InputMap.has_action(action):
		return InputEventScreenTouch.new() if action == TOUCH else null
	var events := bindings_of(action)
	if events and PtDevice.is_limited():
		var bare := InputEventAction.new()
		bare.action = action
		return bare
	return null if events.is_empty() else _completed(events[0].duplicate())


static func _pad_event(action: String) -> InputEvent:
	var pattern := RegEx.create_from_string("^(?:pad:(\\d+)|axis:(\\d)([-+])(0?\\.\\d+)?)$")
	var parts := pattern.search(action)
	if parts == null:
		return null
	if parts.get_string(1):
		var button := InputEventJoypadButton.new()
		button.button_index = parts.get_string(1).to_int()
		return button
	var stick := InputEventJoypadMotion.new()
	stick.axis = parts.get_string(2).to_int()
	var tilt := parts.get_string(4) if parts.get_string(4) else "1"
	stick.axis_value = (parts.get_string(3) + tilt).to_float()
	return stick


## Fills in all of a key's codes, as a real press has them. A binding has only one.
func _completed(event: InputEvent) -> InputEvent:
	event.device = maxi(event.device, 0)
	if event is InputEventJoypadMotion:
		event.axis_value = signf(event.axis_value)
	elif event is InputEventKey:
		var code := code_of(event)
		event.keycode = code
		event.key_label = code
		if event.physical_keycode == KEY_NONE:
			event.physical_keycode = code
		event.unicode = char(code).to_lower().unicode_at(0) if 32 <= code and code < 127 else 0
	return event
