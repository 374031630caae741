extends RefCounted
## Reads a node's script variables as "Node.variable": value, without running any of its code.

const PtErrors := preload("../core/errors.gd")
const PtSecrets := preload("../core/secrets.gd")

const DEEPEST := 3
## Each variable has room of its own, so that a long table cannot crowd out a flag.
const MOST_PER_VARIABLE := 200
const MOST_PER_NODE := 1000
const LONGEST_TEXT := 120
const SCALARS: Array[int] = [TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_STRING, TYPE_STRING_NAME]

## Whether those that a script sets from a clock are read too.
var _with_clocks: bool
var _names: Dictionary[Script, PackedStringArray] = {}
## For each collection that holds no object: its hash, and its values as they were read.
var _tables: Dictionary[String, Array] = {}
var _room := 0
var _met_an_object := false
## A getter that is a named function. The engine lists those that are written in place.
var _getter := RegEx.create_from_string(
	"\\bvar (\\w+)(?:[^\\n]|\\n(?=\\s*[gs]et\\b))*?\\bget\\s*=(?!=)"
)
var _clock := RegEx.create_from_string(
	"\\b(\\w+)(?:\\[.*?\\])?(?: *: *\\w*)? *[-+]?=(?!=).*\\.get_(?:ticks|\\w+_from_system)"
)


func _init(with_clocks := false) -> void:
	_with_clocks = with_clocks


## Adds the variables of [param holder] to [param values].
func read(holder: Object, name: String, values: Dictionary) -> void:
	var most := values.size() + MOST_PER_NODE
	PtErrors.muted = true
	for variable: String in names_in(holder):
		if values.size() < most:
			read_value(holder.get(variable), name + "." + variable, values)
	PtErrors.muted = false


## As [method read] for one value, which may be a collection.
func read_value(value: Variant, name: String, values: Dictionary) -> void:
	_room = MOST_PER_VARIABLE
	if typeof(value) != TYPE_DICTIONARY and typeof(value) != TYPE_ARRAY:
		_read_value(value, name, values, 0)
		return
	var digest := hash(value)
	var table: Array = _tables.get(name, [null])
	if table[0] != digest:
		table = [digest, {}]
		_met_an_object = false
		_read_value(value, name, table[1], 0)
		_tables[name] = [null] if _met_an_object else table
	values.merge(table[1], true)


## The variables that can be read: plain values first, and static ones too.
func names_in(object: Object) -> PackedStringArray:
	var script: Script = object.get_script()
	if script == null:
		return PackedStringArray()
	if not _names.has(script):
		var unread := _not_to_be_read(script)
		var plain := PackedStringArray()
		var nested := PackedStringArray()
		for property: Dictionary in object.get_property_list() + script.get_property_list():
			if (
				property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE
				and not property["name"] in unread
			):
				if property["type"] in SCALARS:
					plain.append(property["name"])
				elif property["type"] == TYPE_NIL or property["type"] >= TYPE_OBJECT:
					nested.append(property["name"])
		_names[script] = plain + nested
	return _names[script]


func _read_value(value: Variant, name: String, values: Dictionary, depth: int) -> void:
	match typeof(value):
		TYPE_BOOL, TYPE_INT:
			values[name] = value
			_room -= 1
		TYPE_FLOAT:
			values[name] = value if is_finite(value) else str(value)
			_room -= 1
		TYPE_STRING, TYPE_STRING_NAME:
			values[name] = PtSecrets.of_variable(name, value).left(LONGEST_TEXT)
			_room -= 1
		TYPE_OBJECT:
			if depth < DEEPEST and is_instance_valid(value) and not value is Node:
				_read_object(value, name, values, depth + 1)
		TYPE_DICTIONARY, TYPE_ARRAY, TYPE_PACKED_STRING_ARRAY:
			# A constant table cannot change.
			if depth < DEEPEST and (value is PackedStringArray or not value.is_read_only()):
				_read_collection(value, name, values, depth + 1)


func _read_object(object: Object, name: String, values: Dictionary, depth: int) -> void:
	for variable: String in names_in(object):
		_met_an_object = true
		if _room > 0:
			_read_value(object.get(variable), name + "." + variable, values, depth)


func _read_collection(collection: Variant, name: String, values: Dictionary, depth: int) -> void:
	var count := mini(collection.size(), MOST_PER_VARIABLE)
	for key: Variant in collection.keys().slice(0, count) if collection is Dictionary else count:
		if _room <= 0:
			return
		if typeof(key) != TYPE_OBJECT:
			_read_value(collection[key], "%s[%s]" % [name, key], values, depth)


## A getter may do anything, even write a file, so it is never called.
func _not_to_be_read(script: Script) -> Array[String]:
	var names: Array[String] = []
	while script != null:
		var source := script.source_code
		var found := _getter.search_all(source)
		if not _with_clocks and (".get_ticks" in source or "_from_system" in source):
			found = found + _clock.search_all(source)
		for each: RegExMatch in found:
			names.append(each.get_string(1))
		for method: Dictionary in script.get_script_method_list():
			if method["name"].begins_with("@") and method["name"].ends_with("_getter"):
				names.append(method["name"].substr(1).trim_suffix("_getter"))
		script = script.get_base_script()
	return names
