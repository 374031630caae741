extends RefCounted
## Turns any value into JSON data of bounded size, however huge or cyclic it is.

const LONGEST_TEXT := 2000
const MOST_ENTRIES := 200
const DEEPEST := 3


static func data(value: Variant, depth := 0) -> Variant:
	var result: Variant = null
	if value is float:
		result = value if is_finite(value) else null
	elif value is bool or value is int:
		result = value
	elif value is Vector2 or value is Vector3 or value is Vector2i or value is Vector3i:
		result = position(value)
	elif value is Dictionary or typeof(value) >= TYPE_ARRAY:
		result = "..." if depth >= DEEPEST else _collection(value, depth + 1)
	elif typeof(value) == TYPE_OBJECT:
		result = name_of(value)
	elif value != null:
		result = str(value).left(LONGEST_TEXT)
	return result


## Returns [x, y] or [x, y, z], or null for anything but a finite vector.
static func position(point: Variant) -> Variant:
	if (point is Vector2 or point is Vector2i) and Vector2(point).is_finite():
		return [snappedf(point.x, 0.01), snappedf(point.y, 0.01)]
	if (point is Vector3 or point is Vector3i) and Vector3(point).is_finite():
		return [snappedf(point.x, 0.01), snappedf(point.y, 0.01), snappedf(point.z, 0.01)]
	return null


## Returns a name for an object that is the same in every run, unlike its instance id.
static func name_of(object: Variant) -> Variant:
	if not is_instance_valid(object):
		return null
	if object is Node:
		return object.get_class() if object.name.begins_with("@") else String(object.name)
	return object.get_class()


## Returns the type of a value for a message: "an int", "a Dictionary", "null".
static func type_of(value: Variant) -> String:
	if value == null:
		return "null"
	var type: String = value.get_class() if value is Object else type_string(typeof(value))
	return ("an " if type[0].to_lower() in "aeiou" else "a ") + type


static func _collection(value: Variant, depth: int) -> Variant:
	var most := MOST_ENTRIES / maxi(1, depth * depth)
	if value is Dictionary:
		var entries := {}
		for key: Variant in value.keys().slice(0, most):
			entries[str(data(key, DEEPEST))] = data(value[key], depth)
		return entries
	var items := []
	for item: Variant in value.slice(0, most):
		items.append(data(item, depth))
	return items
