extends RefCounted
## Sums how each kind of node moves while each set of keys is held, and after a click.
##
## From these sums, Python works out which node the player controls.

const PtGameTime := preload("../core/game_time.gd")
const PtPlayers := preload("../observe/players.gd")
const PtProbes := preload("../probes/probes.gd")

const LOOK_FRAMES := 2
const LEAST_DRAG_PIXELS := 12.0
## A node that moves within this many frames of the last key's release may be coasting.
const COASTING_FRAMES := 24
## A node that moves further between two looks, in pixels or in metres, was teleported.
const TELEPORT := {TYPE_VECTOR2: 80.0, TYPE_VECTOR3: 3.0}

var _root: Window
## The local and global position of each node at the last look, by its id.
var _places: Dictionary[int, Array] = {}
var _totals: Dictionary[String, Dictionary] = {}
## The point of a 2D world that was clicked last, or null.
var _clicked: Variant
var _pressed_pixel := Vector2.ZERO
var _held_at := 0
var _last_keys := ""


func _init(tree: SceneTree) -> void:
	_root = tree.root
	_root.find_children("*", "", true, false).map(_on_node_added)
	tree.node_added.connect(_on_node_added)


func look(keys: Array) -> void:
	var now := PtGameTime.frame()
	keys.sort()
	var held := " ".join(keys)
	if keys:
		_held_at = now
		_last_keys = held
	elif _last_keys and now - _held_at <= COASTING_FRAMES:
		held = _last_keys + " coasting"
	for id: int in _places.keys():
		var node: Node = instance_from_id(id)
		if node == null or not node.is_inside_tree():
			_places.erase(id)
		elif _places[id].is_empty() or node.position != _places[id][0]:
			if not _places[id].is_empty():
				_add(node, held, node.global_position - _places[id][1])
			_places[id] = [node.position, node.global_position]


## Remembers where a click was. A drag does not count, as the dragged node may glide back.
func note_button(pixel: Vector2, is_down: bool) -> void:
	var is_a_click := not is_down and pixel.distance_to(_pressed_pixel) < LEAST_DRAG_PIXELS
	var to_window := _root.get_final_transform() * _root.get_canvas_transform()
	_clicked = to_window.affine_inverse() * pixel if is_a_click else null
	_pressed_pixel = pixel


## Returns the sums for each kind of node, which mirror Movements in recording/notes.py.
func totals() -> Array:
	return _totals.values()


func _add(node: Node, held: String, step: Variant) -> void:
	if step.length() > TELEPORT[typeof(step)]:
		return
	var kind := PtPlayers.kind_of(node)
	var total: Dictionary = _totals.get_or_add(str(kind), {})
	if total.is_empty():
		total.merge({"name": kind[0], "script": kind[1], "type": node.get_class(), "by_keys": {}})
		total.merge({"collides": _collides(node), "after_clicks": [0, 0, 0], "seconds": []})
	var sums: Array = total["by_keys"].get_or_add(held, [0, 0, 0, 0, 0])
	var seen := PtProbes.as_seen(step, node) / LOOK_FRAMES
	_add_to(sums, [1, seen.x, seen.y, seen.length(), maxf(seen.y, 0.0)])
	var seconds: Array = total["seconds"]
	var second := PtGameTime.frame() / PtGameTime.FPS
	if seconds.is_empty() or seconds[-1] != second:
		seconds.append(second)
	if typeof(_clicked) == typeof(step):
		var toward: float = seen.dot((node.global_position - step).direction_to(_clicked))
		_add_to(total["after_clicks"], [1, toward, seen.length()])


static func _add_to(sums: Array, parts: Array) -> void:
	for index: int in parts.size():
		sums[index] += parts[index]


static func _collides(node: Node) -> bool:
	var is_solid := node is CollisionObject2D or node is CollisionObject3D
	return is_solid or node.get_children().any(_collides)


func _on_node_added(node: Node) -> void:
	var is_a_body := node is CharacterBody2D or node is CharacterBody3D
	var is_placed := node is Node2D or node is Node3D
	if is_a_body or (is_placed and node.get_script() != null):
		_places[node.get_instance_id()] = []
