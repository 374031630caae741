extends "../corpus/judge.gd"
## The silent judge, which also keeps the nodes that show the game's ending hidden.

var _paths: Array = JSON.parse_string(OS.get_environment("HISTORY_HIDE"))
var _from := OS.get_environment("HISTORY_HIDE_FROM")
var _hiding := _from.is_empty()
var _hidden: Dictionary = {}


func _ready() -> void:
	super()
	# A new node must not show even for the frame in which it is added.
	get_tree().node_added.connect(func(_node: Node) -> void: _hide_all())


func _process(delta: float) -> void:
	super(delta)
	_hiding = _hiding or _last == _from
	_hide_all()


func _hide_all() -> void:
	if not _hiding:
		return
	for path: String in _paths:
		var node := get_tree().root.get_node_or_null(path)
		if node == null or not "visible" in node:
			continue
		node.set("visible", false)
		if not _hidden.has(node.get_instance_id()):
			_hidden[node.get_instance_id()] = true
			node.connect("visibility_changed", node.set.bind("visible", false), CONNECT_DEFERRED)
			_write({"hid": path})
