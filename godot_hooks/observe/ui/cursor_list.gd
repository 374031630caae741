extends RefCounted
## Reads replies that are plain labels, of which a mark, a pointer or a colour shows the chosen one.

const PtLexicon := preload("../../core/lexicon.gd")
const PtScreen := preload("screen.gd")

var _screen: PtScreen
var _options: Array[String] = []
var _chosen_look: Array = []
var _mark := RegEx.create_from_string("^\\s*(?:[-=]?>+|[*»•→▶►▸➤☞])\\s*")
var _lexicon: PtLexicon


func _init(screen: PtScreen, lexicon: PtLexicon) -> void:
	_lexicon = lexicon
	_screen = screen


## {"options": [text], "cursor": index}, or {} if these labels are no list.
func read(labels: Array[Node]) -> Dictionary:
	labels.sort_custom(func(a: Node, b: Node) -> bool: return b.is_greater_than(a))
	var options: Array[String] = []
	var rows: Array[Node] = []
	var marked: Array[int] = []
	for label: Node in labels:
		var text := _screen.text_of(label)
		var words := _mark.sub(text, "")
		if not words.is_empty():
			if words != text:
				marked.append(rows.size())
			options.append(words)
			rows.append(label)
	if rows.size() < 2:
		_options = []
		return {}
	if options != _options:
		_options = options
		_chosen_look = _look(rows[0])
	var cursor := marked[0] if marked.size() == 1 else _pointed_at(rows)
	if cursor < 0:
		# A list opens with its first row chosen, which shows what a chosen row looks like.
		cursor = maxi(rows.map(_look).find(_chosen_look), 0)
	return {"options": options, "cursor": cursor}


func _pointed_at(rows: Array[Node]) -> int:
	var holder := rows[0].get_parent()
	while not holder.is_ancestor_of(rows[-1]):
		holder = holder.get_parent()
	for node: Node in holder.get_parent().find_children("*", "CanvasItem", true, false):
		if _lexicon.says("pointer", node.name) and node.is_visible_in_tree():
			var tip := _middle(node)
			var gaps := rows.map(func(row: Node) -> float: return tip.distance_to(_start(row)))
			return gaps.find(gaps.min())
	return -1


func _start(row: Control) -> Vector2:
	return row.get_global_transform_with_canvas() * Vector2(0, row.size.y / 2)


func _middle(item: CanvasItem) -> Vector2:
	var local: Vector2 = item.size / 2 if item is Control else Vector2.ZERO
	return item.get_global_transform_with_canvas() * local


func _look(row: Control) -> Array:
	var colour := row.get_theme_color("font_color" if row is Label else "default_color")
	return [row.modulate, row.self_modulate, colour, row.get_theme_stylebox("normal")]
