extends RefCounted
## Notices a signal that a scene connects to a method which is not there. The engine skips such a
## call without a word.

const PtErrors := preload("../core/errors.gd")
const PtNotes := preload("../core/notes.gd")

var _errors: PtErrors
## The scene files in which no such connection was found.
var _sound: Dictionary[String, bool] = {}
## The scene files and methods that have a finding. A scene may have many instances.
var _told: Dictionary[Array, bool] = {}


func _init(tree: SceneTree, errors: PtErrors) -> void:
	_errors = errors
	tree.node_added.connect(_notice)


func _notice(scene: Node) -> void:
	# Reading the property would call the script's _get(), before that is ready.
	var file := scene.get_scene_file_path()
	if file.is_empty() or scene.is_node_ready() or _sound.has(file):
		return
	var dead := _find(scene, ResourceLoader.get_cached_ref(file) as PackedScene)
	if dead.is_empty():
		_sound[file] = true
	for connection: Dictionary in dead:
		# One signal may have several dead connections, and the first tells enough.
		if not connection.signal.is_connected(_on_emitted):
			connection.signal.connect(_on_emitted.bind(connection, file))


## The engine may have dropped the scene's file by now, so its nodes are asked if need be.
func _find(scene: Node, packed: PackedScene) -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	if packed != null and packed.get_state().get_connection_count() == 0:
		return found
	var nodes := [scene] + scene.find_children("*", "", true, true)
	for target: Node in nodes:
		for connection: Dictionary in target.get_incoming_connections():
			if connection.flags & CONNECT_PERSIST and connection.signal.get_object() in nodes:
				if not target.has_method(connection.callable.get_method()):
					found.append(connection)
	return found


## The signal's own arguments come first, and then the connection and the scene's file.
func _on_emitted(...arguments: Array) -> void:
	var emitted: Signal = arguments[-2].signal
	var handler: Callable = arguments[-2].callable
	var target := handler.get_object()
	if target == null or target.has_method(handler.get_method()):
		return
	var text := 'The signal "%s" of %s is connected to %s(), which %s does not have.'
	text %= [emitted.get_name(), emitted.get_object().name, handler.get_method(), target.name]
	if _is_deliberate(emitted.get_object(), emitted.get_name()):
		_errors.report({"script": true, "message": text, "file": arguments[-1], "line": 0})
	elif not _told.has([arguments[-1], handler.get_method()]):
		_told[[arguments[-1], handler.get_method()]] = true
		PtNotes.tell("finding", "%s: %s" % [arguments[-1], text])


## A press, a timer and the game's own signals are there to have an effect. Overlaps, hovering and
## animations happen anyway, and sound games are full of their leftover connections.
func _is_deliberate(source: Node, signal_name: StringName) -> bool:
	if source is Timer or not ClassDB.class_has_signal(source.get_class(), signal_name):
		return true
	var is_any_controls := ClassDB.class_has_signal("Control", signal_name)
	return ClassDB.class_has_signal("BaseButton", signal_name) and not is_any_controls
