extends RefCounted
## Keeps track of the places that something might be dragged onto.

const PtClickables := preload("clickables.gd")
const PtPlaces := preload("../core/places.gd")

const MOST := 12

var _clickables: PtClickables
var _known: Dictionary[Node, bool] = {}


func _init(tree: SceneTree, clickables: PtClickables) -> void:
	_clickables = clickables
	PtPlaces.follow_nodes(tree, _notice)


## Controls that take a drop, and areas that are no part of anything that takes a click.
func all() -> Array:
	var clickables := _clickables.all()
	var is_a_zone := func(node: Node) -> bool:
		var is_apart := node is Control or not clickables.any(PtPlaces.are_related.bind(node))
		return is_apart and PtPlaces.is_shown(node)
	return _known.keys().filter(is_a_zone).slice(0, MOST)


func _notice(node: Node) -> void:
	if node is Area2D or (node is Control and node.has_method("_can_drop_data")):
		_known[node] = true
		node.tree_exiting.connect(_forget.bind(node), CONNECT_ONE_SHOT)


func _forget(node: Node) -> void:
	_known.erase(node)
