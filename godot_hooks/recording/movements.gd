extends RefCounted
## Adds up how each kind of node moves while each set of keys is held. From that, Python works out
## what the keys steer.

const PtProbes := preload("../probes/probes.gd")

const LOOK_FRAMES := 2
## So long after the last key went up, a node that still moves does so by itself.
const COASTING_FRAMES := 24
## A node that jumps further than this in one look, in pixels and in metres, was put there.
const LEAP := {TYPE_VECTOR2: 80.0, TYPE_VECTOR3: 3.0}

var _root: Window
## For each node by id: its own position and its global one, at the last look.
var _places: Dictionary[int, Array] = {}
var _totals: Dictionary[String, Dictionary] = {}
var _held_at := 0


func _init(tree: SceneTree) -> void:
	_root = tree.root
	for node: Node in _root.find_children("*", "", true, false):
		_notice(node)
	tree.node_added.connect(_notice)


func look(keys: Array) -> void:
	var now := Engine.get_process_frames()
	_held_at = now if keys else _held_at
	keys.sort()
	var held := " ".join(keys) if keys or now - _held_at > COASTING_FRAMES else "coasting"
	for id: int in _places.keys():
		var node: Node = instance_from_id(id)
		if node == null or not node.is_inside_tree():
			_places.erase(id)
		elif _places[id].is_empty() or node.position != _places[id][0]:
			if not _places[id].is_empty():
				_add(node, held, node.global_position - _places[id][1])
			_places[id] = [node.position, node.global_position]


## The twins of Movements in recording/avatars.py.
func totals() -> Array:
	return _totals.values()


func _add(node: Node, held: String, step: Variant) -> void:
	if step.length() > LEAP[typeof(step)]:
		return
	var kind := PtProbes.kind_of(node)
	var blank := {"name": kind[0], "script": kind[1], "type": node.get_class(), "by_keys": {}}
	var sums: Array = _totals.get_or_add(str(kind), blank)["by_keys"].get_or_add(
		held, [0, 0, 0, 0, 0]
	)
	var seen := PtProbes.as_seen(step, node) / LOOK_FRAMES
	var parts := [1, seen.x, seen.y, seen.length(), maxf(seen.y, 0.0)]
	for index: int in parts.size():
		sums[index] += parts[index]


func _notice(node: Node) -> void:
	var is_a_body := node is CharacterBody2D or node is CharacterBody3D
	var is_placed := node is Node2D or node is Node3D
	if is_a_body or (is_placed and node.get_script() != null):
		_places[node.get_instance_id()] = []
