extends RefCounted
## Notices a signal that a scene connects to a method which is not there. The engine skips such a
## call without a word.

const PtErrors := preload("../core/errors.gd")
const PtNotes := preload("../core/notes.gd")

var _errors: PtErrors
## For each scene file, its connections that lead nowhere: [source, signal, target, method].
var _dead: Dictionary[String, Array] = {}


func _init(tree: SceneTree, errors: PtErrors) -> void:
	_errors = errors
	tree.node_added.connect(_notice)


func _notice(scene: Node) -> void:
	# Reading the property would call the script's _get(), before that is ready.
	var file := scene.get_scene_file_path()
	if file.is_empty() or scene.is_node_ready():
		return
	if not _dead.has(file):
		_dead[file] = _find(scene, ResourceLoader.get_cached_ref(file) as PackedScene)
	for connection: Array in _dead[file]:
		var source := scene.get_node_or_null(connection[0])
		var target := scene.get_node_or_null(connection[2])
		if source == null or target == null or not source.has_signal(connection[1]):
			continue
		# One signal may have several dead connections, and the first tells enough.
		if not source.is_connected(connection[1], _on_emitted):
			source.connect(connection[1], _on_emitted.bind(source, target, connection, file))


## The engine may have dropped the scene's file by now, so its nodes are asked if need be.
func _find(scene: Node, packed: PackedScene) -> Array[Array]:
	var found: Array[Array] = []
	var nodes := [scene] + scene.find_children("*", "", true, true)
	if packed != null and packed.get_state().get_connection_count() == 0:
		return found
	for target: Node in nodes:
		for connection: Dictionary in target.get_incoming_connections():
			var method: StringName = connection.callable.get_method()
			var source: Object = connection.signal.get_object()
			var is_saved: bool = connection.flags & CONNECT_PERSIST != 0 and source in nodes
			if is_saved and not target.has_method(method):
				var ends := [scene.get_path_to(source), scene.get_path_to(target)]
				found.append([ends[0], connection.signal.get_name(), ends[1], method])
	return found


## The signal's own arguments come first, and the bound ones last.
func _on_emitted(...arguments: Array) -> void:
	var target: Variant = arguments[-3]
	var connection: Array = arguments[-2]
	if not is_instance_valid(target) or target.has_method(connection[3]):
		return
	var text := 'The signal "%s" of %s is connected to %s(), which %s does not have.'
	text %= [connection[1], arguments[-4].name, connection[3], target.name]
	if _is_deliberate(arguments[-4], connection[1]):
		_errors.report({"script": true, "message": text, "file": arguments[-1], "line": 0})
	else:
		PtNotes.tell("finding", "%s: %s" % [arguments[-1], text])


## A press, a timer and the game's own signals are there to have an effect. Overlaps, hovering and
## animations happen anyway, and sound games are full of their leftover connections.
func _is_deliberate(source: Node, signal_name: StringName) -> bool:
	if not ClassDB.class_has_signal(source.get_class(), signal_name):
		return true
	return (
		source is Timer
		or (
			ClassDB.class_has_signal("BaseButton", signal_name)
			and not ClassDB.class_has_signal("Control", signal_name)
		)
	)
