extends RefCounted
## Copies values between JSON and the typed variables of a script.


## Sets the variables that [param values] names. A name that the object lacks is a bug in the hooks.
static func fill(object: Object, values: Dictionary) -> Object:
	for name: String in values:
		assert(name in object, "%s has no %s." % [object.get_script().resource_path, name])
		object.set(name, values[name])
	return object


## Returns the script variables whose values differ from those of [param blank].
static func changed(object: Object, blank: Object) -> Dictionary:
	var values := {}
	for property: Dictionary in object.get_script().get_script_property_list():
		var name: String = property["name"]
		var is_a_variable: bool = property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE != 0
		if is_a_variable and object.get(name) != blank.get(name):
			values[name] = object.get(name)
	return values
