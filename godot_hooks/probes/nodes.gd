extends RefCounted
## Describes a node in several ways (as Node in model/parts.py), and finds it again by them.
##
## A node with another name is accepted only if everything else about it is unchanged.

const PtJsonData := preload("../core/json_data.gd")
const PtLocate := preload("../core/locate.gd")
const PtScreenText := preload("screen_text.gd")
const PtTargets := preload("../observe/targets.gd")

## How similar a reply's old and new text must be, if nothing else identifies the reply.
const ALIKE := 0.5
## Positions this close count as the same, in pixels for 2D and in metres for 3D.
const SAME_SPOT := {TYPE_VECTOR2: 4.0, TYPE_VECTOR3: 0.25}

## Whether the node that was last found has another text or name than in its description.
var is_renamed := false

var _tree: SceneTree
var _screen: PtScreenText


func _init(tree: SceneTree, screen: PtScreenText) -> void:
	_tree = tree
	_screen = screen


func describe(node: Node) -> Dictionary:
	var known := {"id": PtLocate.path_of(node), "kind": PtTargets.kind_of(node)}
	known["type"] = node.get_class()
	known["at"] = PtJsonData.position(PtLocate.position_of(node))
	known["is_spawned"] = node.owner == null
	known["shown"] = PtScreenText.shows(node)
	known["words"] = PtScreenText.words_of(node)
	if node is Control and not node is BaseButton and not known["words"]:
		var labels := node.find_children("*", "Label", true, false)
		known["words"] = " ".join(labels.slice(0, 2).map(PtScreenText.words_of))
	if node is BaseButton:
		known["is_button"] = true
		var buttons := _buttons_beside(node)
		known["beside"] = buttons.map(PtScreenText.words_of)
		known["rank"] = buttons.find(node)
		known["key"] = str(node.get("text")) if node.get("text") != known["words"] else ""
	return known


## Returns the described node, or null. With [param may_be_reworded], a button's text may differ.
func find(known: Dictionary, may_be_reworded := true) -> Node:
	is_renamed = false
	var named := PtLocate.node_at(_tree, known["id"]) if not "@" in known["id"] else null
	if known.get("is_button", false) and known.get("words"):
		var button := _button_with_the_words(known, named)
		return button if button != null or not may_be_reworded else _reworded(known, named)
	if named != null:
		return named
	var all := _tree.root.find_children("*", known["type"], true, false)
	var alike := all.filter(func(it: Node) -> bool: return PtTargets.kind_of(it) == known["kind"])
	if "@" in known["id"]:
		return _nearest_copy(known, alike.filter(PtScreenText.shows))
	var found := alike.filter(_is_as_it_was.bind(known))
	# While the old parent still exists, a node of the same name elsewhere is a different node.
	if found.size() != 1 and PtLocate.node_at(_tree, known["id"].get_base_dir()) == null:
		found = alike.filter(func(it: Node) -> bool: return it.name == known["id"].get_file())
	is_renamed = found.size() == 1
	return found[0] if is_renamed else null


func _button_with_the_words(known: Dictionary, named: Node) -> Node:
	var contains_text := func(it: Node) -> bool:
		var has_the_key: bool = known.get("key", "") != "" and it.get("text") == known["key"]
		return it is BaseButton and (has_the_key or PtScreenText.words_of(it) == known["words"])
	if named != null and PtScreenText.shows(named) and contains_text.call(named):
		return named
	var found := _screen.nodes().filter(contains_text)
	if found.is_empty() and not known.get("shown", true):
		# Keys can reach a button that lies outside the window.
		var all := _tree.root.find_children("*", "BaseButton", true, false)
		found = all.filter(PtLocate.is_shown).filter(contains_text)
	if found.size() > 1:
		var ranked := func(it: Node) -> bool:
			return _buttons_beside(it).find(it) == known.get("rank", 0)
		found = found.filter(ranked) if found.any(ranked) else found
		return _nearest_copy(known, found) if "@" in known["id"] or found.size() == 1 else null
	return found[0] if found else named if named != null and contains_text.call(named) else null


## Finds a button whose text has changed. Its slot alone proves nothing, as dialogues reuse slots.
func _reworded(known: Dictionary, named: Node) -> Node:
	var old_texts: Array = known.get("beside", [])
	var rank: Variant = known.get("rank", 0)
	var found: Array[Node] = []
	for button: Node in _screen.nodes():
		var words := PtScreenText.words_of(button)
		if not button is BaseButton or (words in old_texts and old_texts.size() > 1):
			continue
		var beside := _buttons_beside(button)
		var is_in_its_place: bool = beside.size() == old_texts.size() and beside.find(button) == rank
		var has_old_siblings := beside.map(PtScreenText.words_of).any(old_texts.has)
		var is_alike := words.to_lower().similarity(known["words"].to_lower()) >= ALIKE
		var has_own_name := button == named and not str(named.name).right(1).is_valid_int()
		if has_own_name or (is_in_its_place and (has_old_siblings or is_alike)):
			found.append(button)
	is_renamed = found.size() == 1
	return found[0] if is_renamed else null


func _nearest_copy(known: Dictionary, copies: Array) -> Node:
	var words: String = known.get("words", "")
	var worded := copies.filter(func(it: Node) -> bool: return describe(it)["words"] == words)
	var nearest: Node = null
	for copy: Node in worded if worded or words else copies:
		if nearest == null or _distance(copy, known) < _distance(nearest, known):
			nearest = copy
	return nearest


func _is_as_it_was(node: Node, known: Dictionary) -> bool:
	if known.get("words"):
		return describe(node)["words"] == known["words"]
	return _distance(node, known) <= SAME_SPOT.get(typeof(PtLocate.position_of(node)), 0.0)


static func _distance(node: Node, known: Dictionary) -> float:
	return PtLocate.distance(node, PtLocate.from_array(known.get("at")))


static func _buttons_beside(button: Node) -> Array:
	var siblings := button.get_parent().get_children(true)
	return siblings.filter(func(it: Node) -> bool: return it is BaseButton and it.visible)
