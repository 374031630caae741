extends "../kit/flat.gd"
## The trader sells a lamp, which is noted deep in the level. EDIT renames or breaks that.


class PtTill:
	extends Node2D
	var sold := false
	var sales := 0


class PtOtherTill:
	extends Node2D
	var is_sold := false
	var sales := 0


class PtEntry:
	var signed := false


class PtBook:
	extends Node
	var paid := {}
	var entry := PtEntry.new()


var _edits := OS.get_environment("EDIT").split(",")
var _till: Node2D = PtOtherTill.new() if "variable" in _edits else PtTill.new()
var _book := PtBook.new()
var _receipt := Label.new()


func _ready() -> void:
	_put(_till, "Market/Row/Till")
	_put(_book, "Book")
	_put(_receipt, "Receipt/Label")
	if "clipped" in _edits:
		var slot := Control.new()
		slot.clip_contents = true
		_put(slot, "Slot")
		_receipt.reparent(slot)
	_receipt.text = "Paid"
	_receipt.hide()
	add_button(add_menu("Desk"), "Refund", _sell).hide()
	add_thing("Trader", Vector2(260, 80), _sell).visible = not "unseen" in _edits


func _put(node: Node, path: String) -> void:
	var parent: Node = self
	for title: String in path.get_base_dir().split("/", false):
		if not parent.has_node(title):
			var group := Node2D.new()
			group.name = title
			parent.add_child(group)
		parent = parent.get_node(title)
	node.name = path.get_file()
	parent.add_child(node)


func _sell() -> void:
	if "dead" in _edits:
		return
	_till.sales += 1
	_till.set("is_sold" if "variable" in _edits else "sold", not "unsold" in _edits)
	_book.entry.signed = true
	if not "unpaid" in _edits:
		_book.paid["lamp"] = true
	_receipt.show()
