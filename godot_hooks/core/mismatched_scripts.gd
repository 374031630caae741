extends RefCounted
## Finds a script that a scene puts on a node of the wrong type.
##
## The engine's error names only the two types, and its stack leads to the line that loaded the
## scene.

var _error := RegEx.create_from_string("^Script inherits from native type '(\\w+)'.*'(\\w+)'")
var _scene_files: PackedStringArray = []


## Returns the path of each script that may have caused this error, with its node and scene. Call it
## at once, while the scene that is being instantiated is still loaded.
func find(message: String) -> Dictionary[String, String]:
	var found: Dictionary[String, String] = {}
	var types := _error.search(message)
	if types == null:
		return found
	if _scene_files.is_empty():
		_scene_files = _scenes_in("res://")
	for file: String in _scene_files:
		var scene := ResourceLoader.get_cached_ref(file) as PackedScene
		var state: SceneState = scene.get_state() if scene else null
		for node: int in state.get_node_count() if state else 0:
			var script := _script_of(state, node)
			if script == null or script.get_instance_base_type() != types.get_string(1):
				continue
			if _type_of(state, node) == types.get_string(2):
				found[script.resource_path] = '"%s" of %s' % [state.get_node_name(node), file]
	return found


func _scenes_in(folder: String) -> PackedStringArray:
	var files: PackedStringArray = []
	for entry: String in ResourceLoader.list_directory(folder):
		if entry.ends_with("/") and not entry.begins_with("."):
			files.append_array(_scenes_in(folder + entry))
		elif entry.get_extension() in ["tscn", "scn"]:
			files.append(folder + entry)
	return files


func _script_of(state: SceneState, node: int) -> Script:
	for property: int in state.get_node_property_count(node):
		if state.get_node_property_name(node, property) == &"script":
			return state.get_node_property_value(node, property) as Script
	return null


## Returns a node's type, which may be stored in the scene that it instances or inherits.
func _type_of(state: SceneState, node: int) -> StringName:
	if not state.get_node_type(node).is_empty():
		return state.get_node_type(node)
	var path := str(state.get_node_path(node)) + "/"
	for outer: int in range(node, -1, -1):
		var prefix := str(state.get_node_path(outer)) + "/"
		var instance := state.get_node_instance(outer)
		if instance == null or not path.begins_with(prefix):
			continue
		var inner := instance.get_state()
		for index: int in inner.get_node_count():
			if str(inner.get_node_path(index)) + "/" == "./" + path.trim_prefix(prefix):
				return _type_of(inner, index)
	return &""
