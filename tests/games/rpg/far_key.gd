extends "../kit/flat.gd"
## A gate stands before the way out of the hall. Its key lies in the cellar.

var _furniture: Array[Node] = []


func _ready() -> void:
	goals = [{"at": "garden"}]
	_enter("hall")


func _enter(room: String) -> void:
	for node: Node in _furniture:
		remove_child(node)
		node.queue_free()
	_furniture = []
	things = []
	area = room
	player.position = Vector2(120, 180)
	if room == "garden":
		finish()
	elif room == "cellar":
		items["visits"] = items.get("visits", 0) + 1
		_list(add_trigger("Up", Vector2(120, 280), _enter.bind("hall")), {"to": "hall"})
		_list(add_thing("Key", Vector2(240, 180), _take_key), {"gives": "key"})
	else:
		_list(add_trigger("Down", Vector2(120, 80), _enter.bind("cellar")), {"to": "cellar"})
		_list(add_trigger("Out", Vector2(500, 180), _enter.bind("garden")), {"to": "garden"})
		var gate := add_wall("Gate", Rect2(220, 0, 20, 360))
		var lock := add_thing("Lock", gate.position, _unlock.bind(gate))
		lock.get_child(0).shape.size = Vector2(60, 360)
		lock.reparent(gate)
		_list(gate, {"needs": "key"})
		things.append({"name": "Key", "area": "cellar", "gives": "key"})


func _take_key() -> void:
	items["key"] = 1


func _unlock(gate: StaticBody2D) -> void:
	if items.has("key"):
		gate.collision_layer = 0


func _list(node: Node, offer: Dictionary) -> void:
	_furniture.append(node)
	things.append(offer.merged({"node": node}))
