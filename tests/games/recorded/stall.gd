extends "../kit/flat.gd"
## The trader sells a lamp, which is noted deep in the level. EDIT rearranges or breaks that.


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
	var asked := {}
	var paid := {}
	var entry := PtEntry.new()


var _edits := OS.get_environment("EDIT").split(",")
var _till: Node2D = PtOtherTill.new() if "variable" in _edits else PtTill.new()
var _twins: Array[PtTill] = []
var _book := PtBook.new()
var _receipt := Label.new()
var _price := Label.new()


func _ready() -> void:
	var is_moved := "moved" in _edits
	var till := "Counter" if "holder" in _edits else "Till"
	_put(_till, ("Square/" if is_moved else "Market/Row/") + till)
	_put(_book, "Office/Book" if is_moved else "Book")
	_put(_price, "Price/Label")
	if not "no receipt" in _edits:
		_put(_receipt, "Receipt/Margin/Label" if is_moved else "Receipt/Label")
	for number: int in 1 + int("twins" in _edits):
		_twins.append(PtTill.new())
		_put(_twins[-1], "Harbour/Till%d" % number)
	_twins[0].sold = not "twins" in _edits
	_receipt.hide()
	_price.hide()
	add_thing("Trader", Vector2(260, 80), _sell)


func _exit_tree() -> void:
	if not _receipt.get_parent():
		_receipt.free()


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
	_till.sales += 1
	_till.set("is_sold" if "variable" in _edits else "sold", not "unsold" in _edits)
	_book.entry.signed = true
	_book.asked["lamp"] = true
	if not "unpaid" in _edits:
		_book.paid["lamp"] = true
	for twin: PtTill in _twins:
		twin.sold = true
	_receipt.show()
	_price.show()
	if "leaves" in _edits:
		$Trader.reparent.call_deferred($Harbour)
