extends RefCounted
## Reads replies that are all in one label: as links, as numbered rows, or as rows with one mark.

var _link := RegEx.create_from_string("(?s)\\[url(?:=([^\\]]*))?\\](.*?)\\[/url\\]")
var _tags := RegEx.create_from_string("\\[[^\\]]*\\]")
var _number := RegEx.create_from_string("^\\s*[\\[(]?(\\d)(?:[.):\\]]| -)\\s+(\\S.*)")
var _mark := RegEx.create_from_string("^\\s*(?:[-=]?>|[»→▶►▸➤☞])\\s*")


## {"options", "cursor"}, with "numbered", or "links" and "label" where that is so. Or else {}.
func read(label: Control) -> Dictionary:
	var rich := label is RichTextLabel
	if rich and label.has_connections("meta_clicked") and "[url" in label.text:
		return _links(label)
	var text: String = label.get_parsed_text() if rich else label.atr(label.text)
	var rows := text.split("\n", false)
	if rows.size() < 2:
		return {}
	var numbered := numbered_rows(rows)
	return _marked(rows) if numbered.is_empty() else numbered


## The rows that count up from 1, if there are several.
func numbered_rows(rows: PackedStringArray) -> Dictionary:
	var options: Array[String] = []
	for row: String in rows:
		var found := _number.search(row)
		if found != null and found.get_string(1).to_int() == options.size() + 1:
			options.append(found.get_string(2).strip_edges())
	return {"options": options, "cursor": 0, "numbered": true} if options.size() > 1 else {}


func _links(label: RichTextLabel) -> Dictionary:
	var options: Array[String] = []
	var links: Array[String] = []
	for found: RegExMatch in _link.search_all(label.text):
		var words := _tags.sub(found.get_string(2), "", true).strip_edges()
		var link := found.get_string(1).trim_prefix('"').trim_suffix('"')
		link = found.get_string(2) if link.is_empty() else link
		# An address would open a browser.
		if not ("://" in link or link.begins_with("mailto:") or link.begins_with("www.")):
			options.append(words)
			links.append(link)
	return {"options": options, "cursor": -1, "links": links, "label": label} if options else {}


## The rows that are not chosen are indented, to line up with the one that is.
func _marked(rows: PackedStringArray) -> Dictionary:
	var options: Array[String] = []
	var marked: Array[int] = []
	for row: String in rows:
		if _mark.search(row) != null:
			marked.append(options.size())
		elif row[0] not in " \t":
			continue
		options.append(_mark.sub(row, "").strip_edges())
	var is_list := marked.size() == 1 and options.size() > 1
	return {"options": options, "cursor": marked[0]} if is_list else {}
