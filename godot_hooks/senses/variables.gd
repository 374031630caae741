extends RefCounted
## Reads the game's script variables, to tell what an action changed without any adapter.

const PtPlain := preload("../plain.gd")
const PtRig := preload("../rig.gd")

const DEEPEST := 3
const MOST_PER_NODE := 150
const MOST_ENTRIES := 40
const MOST_CHANGES := 24
const LONGEST_TEXT := 120

var _rig: PtRig
var _errors: Logger
var _names: Dictionary[Script, PackedStringArray] = {}
var _room := 0
## Variables that run on by themselves are no sign of anything.
var _restless := RegEx.create_from_string(
	(
		"(?i)time|minute|second|msec|frame|tick|fps|cooldown|elapsed|delta|anim|direction|facing"
		+ "|walk|wander|patrol|waypoint"
	)
)


func _init(rig: PtRig, errors: Logger) -> void:
	_rig = rig
	_errors = errors


## "Node.variable": value, for the autoloads, the scene's root, the player and the subject.
func read(subject: Variant) -> Dictionary:
	var values := {}
	var nodes: Array = _rig.tree.root.get_children()
	nodes.append(_rig.player)
	_errors.muted = true
	for node: Variant in nodes:
		if is_instance_valid(node) and not _is_addon(node):
			_read_node(node, PtPlain.name_of(node), values)
	if is_instance_valid(subject) and subject is Node and subject.is_inside_tree():
		var id: String = _rig.senses.id_of(subject)
		_read_node(subject, id, values)
		for child: Node in subject.get_children().slice(0, MOST_ENTRIES):
			_read_node(child, id.path_join(PtPlain.name_of(child)), values)
	_errors.muted = false
	return values


## "name": [before, after] for what differs now. A node that came or went is no change of value.
func changes(before: Dictionary, subject: Variant) -> Dictionary:
	var after := read(subject)
	var changed := {}
	for name: String in after.merged(before):
		var old: Variant = before.get(name)
		var new: Variant = after.get(name)
		var owner := name.get_slice(".", 0)
		if not is_same(old, new) and before.has(owner) and after.has(owner):
			changed[name] = [old, new]
			if changed.size() >= MOST_CHANGES:
				break
	return changed


func _is_addon(node: Node) -> bool:
	var script: Script = node.get_script()
	return script != null and node != _rig.player and "/addons/" in script.resource_path


func _read_node(node: Node, name: String, values: Dictionary) -> void:
	if node.get_script() != null:
		values[name] = true
		_room = MOST_PER_NODE
		_read_object(node, name, values, 0)


func _read_object(object: Object, name: String, values: Dictionary, depth: int) -> void:
	for variable: String in _variables_of(object):
		if _room <= 0:
			return
		_read_value(object.get(variable), name + "." + variable, values, depth)


func _read_value(value: Variant, name: String, values: Dictionary, depth: int) -> void:
	match typeof(value):
		TYPE_BOOL, TYPE_INT:
			values[name] = value
			_room -= 1
		TYPE_STRING, TYPE_STRING_NAME:
			values[name] = String(value).left(LONGEST_TEXT)
			_room -= 1
		TYPE_OBJECT:
			if depth < DEEPEST and is_instance_valid(value) and not value is Node:
				_read_object(value, name, values, depth + 1)
		TYPE_DICTIONARY, TYPE_ARRAY, TYPE_PACKED_STRING_ARRAY:
			# A constant table cannot change, and would crowd out what can.
			if depth < DEEPEST and (value is PackedStringArray or not value.is_read_only()):
				_read_collection(value, name, values, depth + 1)


func _read_collection(collection: Variant, name: String, values: Dictionary, depth: int) -> void:
	var keys: Array = collection.keys() if collection is Dictionary else range(collection.size())
	for key: Variant in keys.slice(0, MOST_ENTRIES):
		if _room <= 0:
			return
		if typeof(key) != TYPE_OBJECT:
			_read_value(collection[key], "%s[%s]" % [name, key], values, depth)


## Plain values first. A getter may do anything, even write a file, so it is never called.
func _variables_of(object: Object) -> PackedStringArray:
	var script: Script = object.get_script()
	if script == null:
		return PackedStringArray()
	if not _names.has(script):
		var plain := PackedStringArray()
		var nested := PackedStringArray()
		for property: Dictionary in object.get_property_list():
			var variable: String = property["name"]
			if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE and _is_safe(script, variable):
				if property["type"] in [TYPE_BOOL, TYPE_INT, TYPE_STRING, TYPE_STRING_NAME]:
					plain.append(variable)
				elif property["type"] == TYPE_NIL or property["type"] >= TYPE_OBJECT:
					nested.append(variable)
		_names[script] = plain + nested
	return _names[script]


func _is_safe(script: Script, variable: String) -> bool:
	if _restless.search(variable) != null:
		return false
	var getter := RegEx.create_from_string(
		"var %s\\b[^\\n]*(\\n[\\t ][^\\n]*|\\n(?=\\n))*?[:,\\s]get\\s*(:|=|\\(\\)\\s*:)" % variable
	)
	while script != null:
		if getter.search(script.source_code) != null:
			return false
		script = script.get_base_script()
	return true
