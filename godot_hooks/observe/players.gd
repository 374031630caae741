extends RefCounted
## Finds the player: the adapter's, or else the node that was seen to move with the keys.
##
## Until then it guesses by group, by name, or by which body has the camera, takes input or is the
## only one.

const PtAdapter := preload("adapter/adapter.gd")
const PtClickables := preload("clickables.gd")
const PtJsonData := preload("../core/json_data.gd")
const PtLexicon := preload("../core/lexicon.gd")
const PtLocate := preload("../core/locate.gd")

const GROUPS: Array[StringName] = [&"player", &"Player", &"PLAYER", &"players", &"Players"]
const INPUT_METHODS: Array[String] = ["_input", "_unhandled_input", "_unhandled_key_input"]

## Whether the game has ever had a player that keys may move.
var was_steered := false

var _tree: SceneTree
var _adapter: PtAdapter
var _lexicon: PtLexicon
var _clickables: PtClickables
var _proven_kinds: Array = []
var _proven: Array = []
var _named: Array = []
var _bodies: Array = []
var _found: Node
var _stale := true
var _shown := false
var _steerable: Dictionary[int, bool] = {}


func _init(
	tree: SceneTree, adapter: PtAdapter, lexicon: PtLexicon, clickables: PtClickables
) -> void:
	_tree = tree
	_adapter = adapter
	_lexicon = lexicon
	_clickables = clickables
	tree.node_added.connect(_notice)


## Takes a node that was seen to move with the keys, and others of its kind, to be the player.
func adopt(node: Node) -> void:
	_proven_kinds.append(kind_of(node))
	_proven.push_front(node)
	_stale = true


## Takes nodes of these kinds to be the player, as a recording has shown.
func expect(kinds: Array) -> void:
	if not kinds.all(_proven_kinds.has):
		_proven_kinds.append_array(kinds)
		_tree.root.find_children("*", "", true, false).map(_notice)


## Returns the name and script path that identify a kind of node.
static func kind_of(node: Node) -> Array:
	var script: Script = node.get_script()
	return [PtJsonData.name_of(node), script.resource_path if script != null else ""]


func find() -> Node:
	if _adapter.has("player"):
		return _from_adapter()
	if _shown and not _stale and PtLocate.is_there(_found):
		return null if _is_in_a_hidden_level(_found) else _found
	if _stale or not PtLocate.is_there(_found):
		_stale = false
		_found = _search() if _has_candidates() else null
		was_steered = was_steered or (_found != null and can_be_steered(_found))
	# A title screen may hide or disable the player. Once shown, a hidden player may only be blinking.
	if _found != null and not _shown:
		_shown = _found.is_visible_in_tree() and (_found.can_process() or _tree.paused)
	return _found if _shown and not _is_in_a_hidden_level(_found) else null


## Returns the player that the adapter names.
func _from_adapter() -> Node:
	var player := _adapter.node("player")
	if player != null and not is_same(player, _found):
		_found = player
		was_steered = was_steered or can_be_steered(player)
	return null if _is_in_a_hidden_level(player) else player


## Returns whether the player's level is hidden, as a game may do during a battle.
func _is_in_a_hidden_level(player: Node) -> bool:
	var level := player.get_parent() if player != null else null
	return (level is CanvasItem or level is Node3D) and not level.is_visible_in_tree()


func _notice(node: Node) -> void:
	if (node is Node2D or node is Node3D) and not _adapter.has("player"):
		if not _proven_kinds.is_empty() and kind_of(node) in _proven_kinds:
			_proven.append(node)
			_stale = true
		elif node.name.nocasecmp_to("player") == 0:
			_named.append(node)
			_stale = true
		elif node is CharacterBody2D or node is CharacterBody3D:
			_bodies.append(node)
			_stale = true


## Returns the nodes that are in the tree, each once, though a reparented node enters it twice.
func _still_here(nodes: Array) -> Array:
	var here := {}
	for node: Node in nodes.filter(PtLocate.is_there):
		here[node] = true
	return here.keys()


## Returns whether a search could find anything. With no player, this is asked on every frame.
func _has_candidates() -> bool:
	return _proven or _named or _bodies or GROUPS.any(_tree.has_group)


func _search() -> Node:
	_proven = _still_here(_proven)
	if not _proven.is_empty():
		return _proven[0]
	_named = _still_here(_named).filter(_may_be_the_player)
	_bodies = _still_here(_bodies)
	for group: StringName in GROUPS:
		var member := _body_among(_tree.get_nodes_in_group(group))
		if member != null:
			return member
	if not _named.is_empty():
		return _body_among(_named)
	var likely := _bodies.filter(func(body: Node) -> bool: return _lexicon.says("player", body.name))
	if not likely.is_empty():
		return likely[0]
	for few: Array in [_bodies, _bodies.filter(_has_the_camera), _bodies.filter(_takes_input)]:
		# A body that listens to the pointer is more likely something to drag.
		if few.size() == 1 and _clickables.part_of(few[0]) == null:
			return few[0]
	return null


## Returns the likeliest body. A group may have hit boxes and sprites, and a body may be a child.
func _body_among(candidates: Array) -> Node:
	var placed := candidates.filter(func(it: Node) -> bool: return it is Node2D or it is Node3D)
	for node: Node in placed:
		if node is PhysicsBody2D or node is PhysicsBody3D:
			return node
	if placed.is_empty():
		return null
	for relative: Node in placed[0].get_children() + [placed[0].get_parent()]:
		if relative is CharacterBody2D or relative is CharacterBody3D:
			return relative
	return placed[0]


## Rules out a "Player" that no key moves, such as a battle screen's, once a real one was seen.
func _may_be_the_player(node: Node) -> bool:
	return not was_steered or can_be_steered(node)


func can_be_steered(node: Node) -> bool:
	var id := node.get_instance_id()
	if not _steerable.has(id):
		var body := _body_among([node])
		var parts := [node] + node.find_children("*", "", true, false)
		_steerable[id] = body is PhysicsBody2D or body is PhysicsBody3D or parts.any(_takes_input)
	return _steerable[id] or _proven.has(node)


func _takes_input(node: Node) -> bool:
	return node.get_script() != null and INPUT_METHODS.any(node.has_method)


func _has_the_camera(body: Node) -> bool:
	var view := body.get_viewport()
	var camera: Node = view.get_camera_2d() if body is Node2D else view.get_camera_3d()
	return PtLocate.are_related(body, camera)
