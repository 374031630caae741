extends "addon_lines.gd"
## Dialogue Manager's lines and responses. Each is known by its file and the id that it compiles to.
##
## Until release 3.9, a compiled file holds a copy of each file that it imports. A line of such a
## copy counts for the file that it is written in.


func listen(autoload: Node) -> void:
	autoload.got_dialogue.connect(_on_got_dialogue)


func files() -> Array:
	return _files_ending(".dialogue")


func lines_in(file: String) -> Array[Dictionary]:
	var resource := load(file)
	var lines: Array[Dictionary] = []
	var shift := _line_number_shift(resource)
	var passages := {}
	for id: String in resource.lines:
		var data: Dictionary = resource.lines[id]
		if not (id.is_valid_int() and data["type"] in ["dialogue", "response"] and data["text"]):
			continue
		var title := _title_of(resource, id.to_int())
		if "/" in title:
			continue
		if not passages.has(title):
			passages[title] = _passage(file, title)
		var speaker: String = data.get("character", "")
		var fields := {"passage": passages[title], "is_reply": data["type"] == "response"}
		fields["text"] = "%s: %s" % [speaker, data["text"]] if speaker else data["text"]
		lines.append(_line(file, id, {"line": id.to_int() + shift}, fields))
	lines.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a["line"] < b["line"])
	return lines


func _on_got_dialogue(line: Object) -> void:
	var resource := _resource_of(line) if line != null else null
	if resource == null:
		return
	var given: Array = [line] if line.type == "dialogue" else []
	given += line.concurrent_lines if "concurrent_lines" in line else []
	given += line.responses.filter(func(it: Object) -> bool: return it.is_allowed)
	for each: Object in given:
		shown.emit(_written_id(resource, _number_of(each)))


## Release 3.9 names the file in a line's id, and 3.0 among its states. Before that, it is the
## loaded file that has this line.
func _resource_of(line: Object) -> Resource:
	if "@" in line.id:
		var uid: String = "uid://" + line.id.get_slice("@", 0)
		return load(uid) if ResourceUID.has_id(ResourceUID.text_to_id(uid)) else null
	for state: Variant in line.extra_game_states:
		if state is Dictionary and state.get("self") is Resource:
			return state["self"]
	var first: Object = line if line.type == "dialogue" else line.responses[0]
	var found: Resource
	for resource: Resource in files().filter(ResourceLoader.has_cached).map(load):
		var data: Dictionary = resource.lines.get(first.id, {})
		if data.get("translation_key", data.get("text")) == first.translation_key:
			# Two files may have the same words in the same place, but a line shares this array.
			if found == null or is_same(data.get("text_replacements"), first.text_replacements):
				found = resource
	return found


## An id is such as "12", "uid@12", or "12.2" for a response that is then said as a line.
func _number_of(line: Object) -> int:
	return line.id.split("@")[-1].to_int()


## The title of an imported copy begins with the hash of the path that it was imported from.
func _written_id(resource: Resource, number: int) -> String:
	var title := _title_of(resource, number)
	for file: String in files() if "/" in title else []:
		var name := title.get_slice("/", 1)
		var start: String = _titles(resource).get("%d/%s" % [file.hash(), name], "")
		if start == _titles(resource)[title]:
			return _id(file, _titles(load(file)).get(name, "").to_int() + number - start.to_int())
	return _id(resource.resource_path, number)


func _title_of(resource: Resource, number: int) -> String:
	var titles := _titles(resource)
	var found := ""
	for title: String in titles:
		var start: String = titles[title]
		if start.is_valid_int() and start.to_int() <= number:
			if found.is_empty() or start.to_int() >= titles[found].to_int():
				found = title
	return found


## The id of the line that each title leads to. Release 4 calls them cues.
func _titles(resource: Resource) -> Dictionary:
	return resource.cues if "cues" in resource else resource.titles


## Ids count a file's lines from 0. In release 2, which alone keeps the text of a title among the
## lines, they count the imported lines too.
func _line_number_shift(resource: Resource) -> int:
	for id: String in resource.lines:
		var title: String = resource.lines[id].get("text", "/")
		if resource.lines[id]["type"] == "title" and not "/" in title:
			var source := PtSourceText.new([resource.resource_path])
			return source.find("~ " + title).get("line", id.to_int()) - id.to_int()
	return 1
