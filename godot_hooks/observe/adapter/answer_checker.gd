extends RefCounted
## Checks the values inside an adapter's answers, and records what is wrong with them.
##
## In each method, `place` names the adapter's method and key for the message.

const PtJsonData := preload("../../core/json_data.gd")

const MOST_ENTRIES := 5000

## What is wrong with the adapter, as sentences that each name a method.
var mistakes: Array[String] = []


func number_in(place: String, value: Variant) -> float:
	if (value is int or value is bool or value is float) and is_finite(float(value)):
		return float(value)
	var found: String = str(value) if value is float else PtJsonData.type_of(value)
	complain("%s is %s, and must be a finite number." % [place, found])
	return 0.0


func text_in(place: String, value: Variant) -> String:
	if value is String or value is StringName:
		return String(value).left(PtJsonData.LONGEST_TEXT)
	complain("%s is %s, and must be a String." % [place, PtJsonData.type_of(value)])
	return ""


## Checks one String or a list of them, and returns a list.
func texts_in(place: String, value: Variant) -> Array[String]:
	var checked: Array[String] = []
	for entry: Variant in value if typeof(value) >= TYPE_ARRAY else [value]:
		checked.append(text_in("An entry of " + place, entry))
	return checked


## Returns a Dictionary of counts. A name, or a list of names, counts as one of each.
func amounts_in(place: String, value: Variant) -> Dictionary:
	var counts := {}
	if value is Dictionary:
		for key: Variant in value if fits(place, value.size()) else {}:
			var name := str(PtJsonData.data(key))
			counts[name] = number_in('%s["%s"]' % [place, name], value[key])
	elif value != null:
		for name: String in texts_in(place, value):
			if not name.is_empty():
				counts[name] = counts.get(name, 0) + 1
	return counts


func action_in(place: String, value: Variant) -> String:
	var name := text_in(place, value)
	var raw := name == "touch" or name.get_slice(":", 0) in ["key", "mouse", "double"] and ":" in name
	if not (name.is_empty() or raw or "{" in name or InputMap.has_action(name)):
		var problem := '%s is "%s", which is not in the InputMap. For a bare key, write "key:E".'
		complain(problem % [place, name])
	return name


## Returns whether a collection of this size is within the limit, and records a mistake if not.
func fits(place: String, size: int) -> bool:
	if size > MOST_ENTRIES:
		complain("%s has %d entries, and the limit is %d." % [place, size, MOST_ENTRIES])
	return size <= MOST_ENTRIES


## Returns the allowed keys of a Dictionary, and records a mistake for each other key.
func keys_in(place: String, given: Dictionary, allowed: Array) -> Array:
	return given.keys().filter(
		func(key: Variant) -> bool: return one_of(place + " has the key", str(key), allowed)
	)


## Returns whether the value is allowed, and records a mistake if not.
func one_of(place: String, value: String, allowed: Array) -> bool:
	if value in allowed:
		return true
	complain('%s "%s", which is not one of %s.' % [place, value.left(80), JSON.stringify(allowed)])
	return false


func complain(mistake: String) -> void:
	if mistakes.size() < 20 and not mistakes.has(mistake):
		mistakes.append(mistake)


func take_mistakes() -> Array[String]:
	var taken := mistakes
	mistakes = []
	return taken
