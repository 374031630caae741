class_name Widgets
extends RefCounted
## Small helpers for the parts of the interface that are filled in at run time.


## Adds a button with text that is already translated.
static func add_button(parent: Control, id: String, text: String, action: Callable) -> Button:
	var button := Button.new()
	button.name = id
	button.text = text
	button.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	button.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	button.pressed.connect(action)
	parent.add_child(button)
	return button


## Removes every child at once, so that their names are free for new ones.
static func clear(parent: Control) -> void:
	for child in parent.get_children():
		parent.remove_child(child)
		child.queue_free()


## The name of the first key bound to [param action].
static func key_for(action: StringName) -> String:
	for event in InputMap.action_get_events(action):
		var key := event as InputEventKey
		if key:
			return OS.get_keycode_string(key.keycode if key.keycode else key.physical_keycode)
	return "?"
