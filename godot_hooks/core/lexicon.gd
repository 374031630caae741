extends RefCounted
## What names usually mean. Python sends the words, from the [hooks] section of its lexicon.toml.

const MOST_REMEMBERED := 4096

var _entries: Dictionary
var _patterns: Dictionary[String, RegEx] = {}
var _answers: Dictionary[String, bool] = {}
var _gaps := RegEx.create_from_string("(?:[^\\p{L}\\p{N}]|button|btn)+")


func _init(topics: Dictionary) -> void:
	_entries = topics


## As they are written, for a topic that lists the names of methods or variables.
func entries(topic: String) -> Array:
	return _entries[topic]


## Whether the text holds one of the topic's entries, as whole words.
func says(topic: String, text: String) -> bool:
	var question := topic + ":" + text
	if not _answers.has(question):
		if _answers.size() > MOST_REMEMBERED:
			_answers.clear()
		var words := _gaps.sub(text.to_snake_case(), " ", true).strip_edges()
		_answers[question] = _pattern(topic).search(words) != null
	return _answers[question]


func _pattern(topic: String) -> RegEx:
	if not _patterns.has(topic):
		var choices := PackedStringArray()
		for entry: String in _entries[topic]:
			if entry.begins_with("="):
				choices.append("^%s$" % entry.substr(1))
			else:
				choices.append("\\b" + (entry.left(-1) if entry.ends_with("*") else entry + "\\b"))
		_patterns[topic] = RegEx.create_from_string("|".join(choices))
	return _patterns[topic]
