extends RefCounted
## Matches names and texts against lists of words, from the [hooks] section of lexicon.toml.

const MOST_CACHED := 4096

var _entries: Dictionary
var _patterns: Dictionary[String, RegEx] = {}
var _cache: Dictionary[String, bool] = {}
var _separators := RegEx.create_from_string("(?:[^\\p{L}\\p{N}]|button|btn)+")


func _init(topics: Dictionary) -> void:
	_entries = topics


## Returns a topic's entries unchanged, for a topic that lists names of methods or variables.
func entries(topic: String) -> Array:
	return _entries[topic]


## Returns whether the text contains one of the topic's entries, as whole words.
func says(topic: String, text: String) -> bool:
	var key := topic + ":" + text
	if not _cache.has(key):
		if _cache.size() > MOST_CACHED:
			_cache.clear()
		var words := _separators.sub(text.to_snake_case(), " ", true).strip_edges()
		_cache[key] = _pattern(topic).search(words) != null
	return _cache[key]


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
