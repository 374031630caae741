extends RefCounted
## Extracts the lines from a compiled ink story, in the order of its source.
##
## A line is a choice, or the text of one container up to a line break. So each alternative of a
## condition or a sequence is a line of its own. The format is described in ink's documentation, in
## ink_JSON_runtime_format.md.

const HAS_START_TEXT := 2
const HAS_OWN_TEXT := 4
## The placeholder for a part of a line that is computed when the line is shown.
const GAP := "{…}"

## Each has its "path", "knot", "text", "first_words" and "is_reply".
var lines: Array[Dictionary] = []


func _init(json: String) -> void:
	_read(JSON.parse_string(json)["root"], "", "", {})


## Reads a container. [param path] ends with a dot, unless it is the root's. [param outer] has the
## named containers of the enclosing container, by their paths.
func _read(container: Array, path: String, knot: String, outer: Dictionary) -> void:
	var named := {}
	for name: String in container[-1] if container[-1] != null else {}:
		if container[-1][name] is Array:
			named[path + name] = container[-1][name]
	var line := {}
	var strings: Array[String] = []
	for part: Dictionary in _parts_of(container):
		var item: Variant = part["item"]
		var place := path + str(part["index"])
		if part.has("strings"):
			strings = part["strings"]
			_add_gap(line)
		elif item is Array:
			_add_gap(line)
			var name: Variant = item[-1].get("#n") if item[-1] != null else null
			_read(item, (place if name == null else path + name) + ".", knot, named)
		elif item is Dictionary and item.has("*"):
			var flags := int(item["flg"])
			var start := _text_of(named.get(path + "s", [null])) if flags & HAS_START_TEXT else ""
			var own := strings[int(flags & HAS_START_TEXT > 0)] if flags & HAS_OWN_TEXT else ""
			if (start + own).strip_edges():
				_add(place, knot, start if start.strip_edges() else own, true)["text"] = start + own
			if flags & HAS_START_TEXT:
				named.erase(path + "s")
			_read_what_follows(item["*"], named, outer, knot)
		elif item is String and item == "\n":
			line = {}
		elif item is String and item.begins_with("^"):
			if not line.is_empty():
				line["text"] += item.substr(1)
			elif item.substr(1).strip_edges():
				line = _add(place, knot, item.substr(1), false)
	for inner: String in named.keys():
		# Only knots and their stitches lie directly in the root or in a knot.
		var is_a_knot := path == "" or (path == knot + "." and not "." in knot)
		_read(named[inner], inner + ".", inner if is_a_knot else knot, {})


## Reads a choice's branch now. It is compiled to the end of the weave, but written at the choice.
func _read_what_follows(target: String, named: Dictionary, outer: Dictionary, knot: String) -> void:
	for containers: Dictionary in [named, outer]:
		for path: String in containers.keys():
			if path.get_extension() == target.get_extension():
				_read(containers[path], path + ".", knot, {})
				containers.erase(path)
				return


## Returns a container's items with their "index", without its tags. An expression is one part, with
## the "strings" in it. The strings before a choice are the choice's text.
func _parts_of(container: Array) -> Array[Dictionary]:
	var parts: Array[Dictionary] = []
	var index := 0
	while index < container.size() - 1:
		var end := _end_of(container, index)
		var part := {"item": container[index], "index": index}
		if is_same(container[index], "ev"):
			part["strings"] = _strings_in(container.slice(index + 1, end))
		parts.append(part)
		index = end + 1
	return parts


func _strings_in(expression: Array) -> Array[String]:
	var strings: Array[String] = []
	for part: Dictionary in _parts_of(expression + [null]):
		if is_same(part["item"], "str"):
			var first: int = part["index"]
			strings.append(_text_of(expression.slice(first + 1, _end_of(expression, first) + 1)))
	return strings


## Returns the index that closes the expression, string or tag at [param first], or else that index.
func _end_of(items: Array, first: int) -> int:
	if not (items[first] is String and items[first] in ["ev", "str", "#"]):
		return first
	var depth := 0
	for index: int in range(first, items.size()):
		depth += int(is_same(items[index], items[first]))
		depth -= int(is_same(items[index], "/" + items[first]))
		if depth == 0:
			return index
	return first


func _text_of(container: Array) -> String:
	var line := {"text": ""}
	for part: Dictionary in _parts_of(container):
		if part["item"] is String and part["item"].begins_with("^"):
			line["text"] += part["item"].substr(1)
		elif part.has("strings") or part["item"] is Array:
			_add_gap(line)
	return line["text"]


func _add(path: String, knot: String, text: String, is_reply: bool) -> Dictionary:
	var words := text.trim_prefix(GAP).get_slice(GAP, 0)
	var line := {"path": path, "knot": knot, "text": text, "first_words": words}
	line["is_reply"] = is_reply
	lines.append(line)
	return line


func _add_gap(line: Dictionary) -> void:
	if not (line.is_empty() or line["text"].ends_with(GAP)):
		line["text"] += GAP
