extends RefCounted
## Checks the values inside an adapter's answers. `place` names the method and key for a message.

const PtPlain := preload("../plain.gd")


static func number(adapter: RefCounted, place: String, value: Variant) -> float:
	if (value is int or value is bool or value is float) and is_finite(float(value)):
		return float(value)
	var found: String = str(value) if value is float else PtPlain.type_of(value)
	adapter.complain("%s is %s, and must be a finite number." % [place, found])
	return 0.0


static func text(adapter: RefCounted, place: String, value: Variant) -> String:
	if value is String or value is StringName:
		return String(value).left(PtPlain.LONGEST_TEXT)
	adapter.complain("%s is %s, and must be a String." % [place, PtPlain.type_of(value)])
	return ""


## One String or several.
static func texts(adapter: RefCounted, place: String, value: Variant) -> Array[String]:
	var checked: Array[String] = []
	for entry: Variant in value if typeof(value) >= TYPE_ARRAY else [value]:
		checked.append(text(adapter, "An entry of " + place, entry))
	return checked


## A Dictionary of counts. A name, or a list of names, counts as one of each.
static func amounts(adapter: RefCounted, place: String, value: Variant) -> Dictionary:
	var counts := {}
	if value is Dictionary and value.size() > adapter.MOST_ENTRIES:
		var problem := "%s has %d entries, and the limit is %d."
		adapter.complain(problem % [place, value.size(), adapter.MOST_ENTRIES])
	elif value is Dictionary:
		for key: Variant in value:
			var name := str(PtPlain.data(key))
			counts[name] = number(adapter, '%s["%s"]' % [place, name], value[key])
	elif value != null:
		for name: String in texts(adapter, place, value):
			if not name.is_empty():
				counts[name] = counts.get(name, 0) + 1
	return counts


static func action(adapter: RefCounted, place: String, value: Variant) -> String:
	var name := text(adapter, place, value)
	var raw := name.begins_with("key:") or name.begins_with("mouse:")
	if not (name.is_empty() or raw or "{" in name or InputMap.has_action(name)):
		var problem := '%s is "%s", which is not in the InputMap. For a bare key, write "key:E".'
		adapter.complain(problem % [place, name])
	return name
