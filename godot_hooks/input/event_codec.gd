extends RefCounted
## Converts input events to JSON and back.
##
## A run folder may come from anywhere, so only the listed classes and property types are decoded.

const KINDS: Array[String] = [
	"InputEventKey",
	"InputEventMouseButton",
	"InputEventMouseMotion",
	"InputEventJoypadButton",
	"InputEventJoypadMotion",
	"InputEventAction",
	"InputEventScreenTouch",
	"InputEventScreenDrag",
	"InputEventPanGesture",
	"InputEventMagnifyGesture",
]
const TYPES: Array[int] = [TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_VECTOR2, TYPE_STRING_NAME]

## For each kind, its properties and their default values.
var _defaults: Dictionary[String, Dictionary] = {}


## Returns the event's properties that are not at their defaults, or {} for an unlisted class.
func encode(event: InputEvent) -> Dictionary:
	var kind := event.get_class()
	if kind not in KINDS:
		return {}
	var fields := {"kind": kind}
	var defaults := _defaults_of(kind)
	for property: String in defaults:
		var value: Variant = event.get(property)
		if value != defaults[property]:
			fields[property] = [value.x, value.y] if value is Vector2 else value
	return fields


## Returns the event, or null if the fields describe none.
func decode(fields: Dictionary) -> InputEvent:
	var kind := str(fields.get("kind"))
	if kind not in KINDS:
		return null
	var event: InputEvent = ClassDB.instantiate(kind)
	var defaults := _defaults_of(kind)
	for property: String in defaults:
		if fields.has(property):
			var value: Variant = fields[property]
			if value is Array and value.size() == 2:
				value = Vector2(type_convert(value[0], TYPE_FLOAT), type_convert(value[1], TYPE_FLOAT))
			event.set(property, type_convert(value, typeof(defaults[property])))
	return event


func _defaults_of(kind: String) -> Dictionary:
	if not _defaults.has(kind):
		var blank: InputEvent = ClassDB.instantiate(kind)
		_defaults[kind] = {}
		for property: Dictionary in ClassDB.class_get_property_list(kind):
			var name: String = property["name"]
			if property["type"] in TYPES and not name.begins_with("resource_"):
				_defaults[kind][name] = blank.get(name)
	return _defaults[kind]
