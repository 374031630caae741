extends RefCounted
## Finds the file and line number of a text, for parsers that do not keep line numbers.
##
## Each search begins where the last one ended, so search in the order in which texts are written.

var _text := ""
var _line_starts := PackedInt32Array()
var _places: Array[Dictionary] = []
var _cursor := 0


## A missing file, as in an exported game, is treated as empty.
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


## Returns the "file" and "line" at which these words begin, or {} if they are not found.
func find(words: String) -> Dictionary:
	words = words.get_slice("\n", 0).strip_edges()
	var at := _text.find(words, _cursor)
	at = at if at >= 0 else _text.find(words)
	if at < 0:
		return {}
	_cursor = at + words.length()
	return _places[_line_starts.bsearch(at, false) - 1]
