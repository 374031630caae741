extends RefCounted
## Catches a person's hotkeys before the recorder, or any node or popup of the game, receives them.

signal pressed(key: int)

const PtInputSender := preload("../input/input_sender.gd")
const PtLocate := preload("../core/locate.gd")

const NO_DEVICE := 9999

var _keys: Array


## Listens for [param keys]. Closing the game's window counts as F8.
func _init(tree: SceneTree, keys := [KEY_F6, KEY_F7, KEY_F8]) -> void:
	_keys = keys
	_listen_to(tree.root)
	PtLocate.follow_nodes(tree, _listen_to)
	tree.auto_accept_quit = false
	tree.root.close_requested.connect(pressed.emit.bind(KEY_F8))


## Stops the hotkeys from triggering the game's input actions, without removing their bindings.
func unbind() -> void:
	for action: StringName in InputMap.get_actions():
		for event: InputEvent in InputMap.action_get_events(action):
			if event is InputEventKey and PtInputSender.code_of(event) in _keys:
				event.device = NO_DEVICE


## Connects to a Window, since a native one gets keys that the root never sees. Handlers run in the
## order of their connection, so the existing ones are reconnected after this one.
func _listen_to(node: Node) -> void:
	if node is Window and not node.window_input.is_connected(_on_window_input):
		var others: Array = node.window_input.get_connections()
		node.window_input.connect(_on_window_input)
		for other: Dictionary in others:
			node.window_input.disconnect(other["callable"])
			node.window_input.connect(other["callable"], other["flags"])


func _on_window_input(event: InputEvent) -> void:
	if not event is InputEventKey or event.has_meta(PtInputSender.MARK) or event.keycode not in _keys:
		return
	var key: int = event.keycode
	var is_new: bool = event.pressed and not event.echo
	# An event cannot be withheld from the next handlers, so it becomes the release of no key.
	event.keycode = KEY_UNKNOWN
	event.physical_keycode = KEY_UNKNOWN
	event.key_label = KEY_UNKNOWN
	event.pressed = false
	event.echo = false
	if is_new:
		pressed.emit(key)
