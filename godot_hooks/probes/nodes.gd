extends RefCounted
## Describes a node in several ways, and finds it again by them. The twin of Node in model/parts.py.
##
## A node with another name is taken for it only if all else about it is as it was.

const PtJsonData := preload("../core/json_data.gd")
const PtPlaces := preload("../core/places.gd")
const PtScreenText := preload("screen_text.gd")
const PtTargets := preload("../observe/targets.gd")

## How alike the old and the new words of a reply must be, if nothing else tells which it is.
const ALIKE := 0.5
## In pixels and in metres.
const SAME_SPOT := {TYPE_VECTOR2: 4.0, TYPE_VECTOR3: 0.25}

## Whether the node that was last found has other words or another name than it had.
var is_renamed := false

var _tree: SceneTree
var _screen: PtScreenText


func _init(tree: SceneTree, screen: PtScreenText) -> void:
	_tree = tree
	_screen = screen


func describe(node: Node) -> Dictionary:
	var told := {"id": PtPlaces.path_of(node), "kind": PtTargets.kind_of(node)}
	told["type"] = node.get_class()
	told["at"] = PtJsonData.position(PtPlaces.position_of(node))
	told["is_spawned"] = node.owner == null
	told["shown"] = PtScreenText.shows(node)
	told["words"] = PtScreenText.words_of(node)
	if node is Control and not node is BaseButton and not told["words"]:
		var labels := node.find_children("*", "Label", true, false)
		told["words"] = " ".join(labels.slice(0, 2).map(PtScreenText.words_of))
	if node is BaseButton:
		told["is_button"] = true
		var buttons := _buttons_beside(node)
		told["beside"] = buttons.map(PtScreenText.words_of)
		told["rank"] = buttons.find(node)
		told["key"] = str(node.get("text")) if node.get("text") != told["words"] else ""
	return told


## The node, or null. With [param may_be_reworded], a button may have other words.
func find(told: Dictionary, may_be_reworded := true) -> Node:
	is_renamed = false
	var named := PtPlaces.node_at(_tree, told["id"]) if not "@" in told["id"] else null
	if told.get("is_button", false) and told.get("words"):
		var button := _button_with_the_words(told, named)
		return button if button != null or not may_be_reworded else _reworded(told, named)
	if named != null:
		return named
	var all := _tree.root.find_children("*", told["type"], true, false)
	var alike := all.filter(func(it: Node) -> bool: return PtTargets.kind_of(it) == told["kind"])
	if "@" in told["id"]:
		return _nearest_copy(told, alike.filter(PtScreenText.shows))
	var found := alike.filter(_is_as_it_was.bind(told))
	# While its parent is still there, a node of the same name elsewhere is another one.
	if found.size() != 1 and PtPlaces.node_at(_tree, told["id"].get_base_dir()) == null:
		found = alike.filter(func(it: Node) -> bool: return it.name == told["id"].get_file())
	is_renamed = found.size() == 1
	return found[0] if is_renamed else null


func _button_with_the_words(told: Dictionary, named: Node) -> Node:
	var has_them := func(it: Node) -> bool:
		var has_the_key: bool = told.get("key", "") != "" and it.get("text") == told["key"]
		return it is BaseButton and (has_the_key or PtScreenText.words_of(it) == told["words"])
	if named != null and PtScreenText.shows(named) and has_them.call(named):
		return named
	var found := _screen.nodes().filter(has_them)
	if found.is_empty() and not told.get("shown", true):
		# Keys can reach a button that lies outside the window.
		var all := _tree.root.find_children("*", "BaseButton", true, false)
		found = all.filter(PtPlaces.is_shown).filter(has_them)
	if found.size() > 1:
		var ranked := func(it: Node) -> bool:
			return _buttons_beside(it).find(it) == told.get("rank", 0)
		found = found.filter(ranked) if found.any(ranked) else found
		return _nearest_copy(told, found) if "@" in told["id"] or found.size() == 1 else null
	return found[0] if found else named if named != null and has_them.call(named) else null


## The slots of a dialogue box are used for every question, so the place alone proves nothing.
func _reworded(told: Dictionary, named: Node) -> Node:
	var were: Array = told.get("beside", [])
	var rank: Variant = told.get("rank", 0)
	var found: Array[Node] = []
	for button: Node in _screen.nodes():
		var words := PtScreenText.words_of(button)
		if not button is BaseButton or (words in were and were.size() > 1):
			continue
		var beside := _buttons_beside(button)
		var is_in_its_place: bool = beside.size() == were.size() and beside.find(button) == rank
		var has_old_company := beside.map(PtScreenText.words_of).any(were.has)
		var is_alike := words.to_lower().similarity(told["words"].to_lower()) >= ALIKE
		var has_own_name := button == named and not str(named.name).right(1).is_valid_int()
		if has_own_name or (is_in_its_place and (has_old_company or is_alike)):
			found.append(button)
	is_renamed = found.size() == 1
	return found[0] if is_renamed else null


func _nearest_copy(told: Dictionary, copies: Array) -> Node:
	var words: String = told.get("words", "")
	var worded := copies.filter(func(it: Node) -> bool: return describe(it)["words"] == words)
	var nearest: Node = null
	for copy: Node in worded if worded or words else copies:
		if nearest == null or _distance(copy, told) < _distance(nearest, told):
			nearest = copy
	return nearest


func _is_as_it_was(node: Node, told: Dictionary) -> bool:
	if told.get("words"):
		return describe(node)["words"] == told["words"]
	return _distance(node, told) <= SAME_SPOT.get(typeof(PtPlaces.position_of(node)), 0.0)


static func _distance(node: Node, told: Dictionary) -> float:
	return PtPlaces.distance(node, PtPlaces.from_array(told.get("at")))


static func _buttons_beside(button: Node) -> Array:
	var siblings := button.get_parent().get_children(true)
	return siblings.filter(func(it: Node) -> bool: return it is BaseButton and it.visible)
