extends RefCounted
## Hears a person's hotkeys before the recorder, or any node or popup of the game, can take them.

signal pressed(key: int)

const PtHands := preload("../input/hands.gd")
const PtPlaces := preload("../core/places.gd")

const NO_DEVICE := 9999

var _keys: Array


## Closing the game's window counts as F8.
func _init(tree: SceneTree, keys := [KEY_F6, KEY_F7, KEY_F8]) -> void:
	_keys = keys
	_listen_to(tree.root)
	PtPlaces.follow_nodes(tree, _listen_to)
	tree.auto_accept_quit = false
	tree.root.close_requested.connect(pressed.emit.bind(KEY_F8))


## Keeps these keys from pressing the game's input actions, which still list them.
func unbind() -> void:
	for action: StringName in InputMap.get_actions():
		for event: InputEvent in InputMap.action_get_events(action):
			if event is InputEventKey and PtHands.code_of(event) in _keys:
				event.device = NO_DEVICE


## A window of its own gets its keys without the root. Handlers are called in the order of their
## connection, so the others are connected again.
func _listen_to(node: Node) -> void:
	if node is Window and not node.window_input.is_connected(_hear):
		var others: Array = node.window_input.get_connections()
		node.window_input.connect(_hear)
		for other: Dictionary in others:
			node.window_input.disconnect(other["callable"])
			node.window_input.connect(other["callable"], other["flags"])


func _hear(event: InputEvent) -> void:
	if not event is InputEventKey or event.has_meta(PtHands.MARK) or event.keycode not in _keys:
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
