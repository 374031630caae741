extends RefCounted
## The text of script files, which gives line numbers to what a parser has kept without them.
##
## Words are looked for from the last find on, so ask in the order in which they are written.

var _text := ""
var _line_starts := PackedInt32Array()
var _places: Array[Dictionary] = []
var _cursor := 0


## A file that is missing, as in an exported game, is taken to be empty.
func _init(files: Array) -> void:
	for file: String in files.filter(FileAccess.file_exists):
		var text := FileAccess.get_file_as_string(file)
		var start := _text.length()
		var number := 0
		for line: String in text.split("\n"):
			number += 1
			_line_starts.append(start)
			_places.append({"file": file.trim_prefix("res://"), "line": number})
			start += line.length() + 1
		_text += text + "\n"


## The "file" and "line" of the first line of these words. It is empty if they are nowhere.
func find(words: String) -> Dictionary:
	words = words.get_slice("\n", 0).strip_edges()
	var at := _text.find(words, _cursor)
	at = at if at >= 0 else _text.find(words)
	if at < 0:
		return {}
	_cursor = at + words.length()
	return _places[_line_starts.bsearch(at, false) - 1]
