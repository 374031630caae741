extends RefCounted
## Moves values between JSON and the typed variables of a script.


## Sets each variable that is named. A name that the object lacks is our own mistake.
static func fill(object: Object, values: Dictionary) -> Object:
	for name: String in values:
		assert(name in object, "%s has no %s." % [object.get_script().resource_path, name])
		object.set(name, values[name])
	return object


## The variables that differ from those of [param blank].
static func changed(object: Object, blank: Object) -> Dictionary:
	var values := {}
	for property: Dictionary in object.get_script().get_script_property_list():
		var name: String = property["name"]
		if (
			property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE
			and object.get(name) != blank.get(name)
		):
			values[name] = object.get(name)
	return values
