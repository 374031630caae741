extends RefCounted
## Hears a person's F6, F7 and F8 before any node or popup of the game can take them.

signal pressed(key: int)

const PtHands := preload("../input/hands.gd")
const PtPlaces := preload("../core/places.gd")

const KEYS: Array[int] = [KEY_F6, KEY_F7, KEY_F8]


## Closing the game's window counts as F8.
func _init(tree: SceneTree) -> void:
	_listen_to(tree.root)
	PtPlaces.follow_nodes(tree, _listen_to)
	tree.auto_accept_quit = false
	tree.root.close_requested.connect(pressed.emit.bind(KEY_F8))


## A window of its own gets its keys without the root.
func _listen_to(node: Node) -> void:
	if node is Window and not node.window_input.is_connected(_hear):
		node.window_input.connect(_hear)


func _hear(event: InputEvent) -> void:
	if not event is InputEventKey or event.has_meta(PtHands.MARK) or event.keycode not in KEYS:
		return
	var key: int = event.keycode
	# The game's handlers come next, and may have a use of their own for the key.
	event.keycode = KEY_UNKNOWN
	event.physical_keycode = KEY_UNKNOWN
	event.key_label = KEY_UNKNOWN
	if event.pressed and not event.echo:
		pressed.emit(key)
