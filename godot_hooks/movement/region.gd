extends RefCounted
## Keeps a search that found no way for as long as the level stays as it was, so that a hopeless
## goal costs one flood however often it is asked for.

const PtGoal := preload("goal.gd")
const PtGround := preload("ground.gd")
const PtLift := preload("lift.gd")
const PtSearch := preload("search.gd")

const PtContext := PtSearch.PtContext  # gdlint: ignore=constant-name

## Bodies that wander are checked one by one, and after this many frames nothing is trusted.
const LONGEST_KEPT := 7200

## Whether a search here has ever run out of tests.
var is_vast := false

var _search: PtSearch
var _level := 0
var _frame := 0
var _pace := 0.0
var _aim: Vector3
## What stopped the search, by instance id. A room that is loaded again looks the same without them.
var _walls: Dictionary[int, bool] = {}
var _asked: Dictionary[Vector3i, bool] = {}


func keep(search: PtSearch, goal: PtGoal, context: PtContext, moving: Array) -> void:
	if not context.ground.bumps.is_empty() or context.ground.has_dropped_links:
		return
	var level := _fingerprint(context, moving)
	if level != _level:
		_asked.clear()
	_search = search
	_walls.clear()
	for failure: Dictionary in search.failures:
		if is_instance_valid(failure.blocker) and not failure.wanders:
			_walls[failure.blocker.get_instance_id()] = true
	_aim = goal.origin if goal.is_place else Vector3.INF
	is_vast = is_vast or not search.exhausted
	_level = level
	_pace = context.gait.pace
	_frame = Engine.get_process_frames()


## The kept search, if it still holds and the player is on its ground; or else null.
func recall(goal: PtGoal, context: PtContext, moving: Array) -> PtSearch:
	var ground := context.ground
	if _search == null or ground.permit.is_valid() or not _search.is_of(ground.body):
		return null
	if not _walls.keys().all(is_instance_id_valid):
		return null
	# One that ran out of tests says nothing about other goals.
	if not _search.exhausted and goal.origin.distance_to(_aim) > ground.cell * PtSearch.LONG:
		return null
	if Engine.get_process_frames() - _frame > LONGEST_KEPT or context.gait.pace > _pace * 1.1:
		return null
	if _level != _fingerprint(context, moving) or not _search.is_near(ground.body.at()):
		return null
	return null if _has_opened(ground) else _search


## True only the first time that it is asked about a goal, in the level as it is.
func is_new(goal: PtGoal) -> bool:
	var key := Vector3i(goal.origin.round())
	var asked := _asked.has(key)
	_asked[key] = true
	return not asked


## Whether a body that has moved off was all that stood before ground that the search never saw.
func _has_opened(ground: PtGround) -> bool:
	for failure: Dictionary in _search.failures:
		if failure.wanders:
			var beyond: Vector3 = failure.from + failure.heading * ground.cell * PtSearch.LONG
			var end := ground.walk(failure.from, beyond)
			var got_far := ground.stop.distance_to(beyond) < ground.cell * 2
			if (end != PtGround.PtEnd.WALL or got_far) and not _search.is_near(ground.stop):
				return true
	return false


## A number that changes with anything fixed that could stop or carry the player.
func _fingerprint(context: PtContext, moving: Array) -> int:
	var gait := context.gait
	var ground := context.ground
	var body := ground.body
	var peak: float = 0.0 if gait.arcs.is_empty() else gait.arcs[-1].peak
	var marks := [peak, gait.step_height, gait.powers.keys()]
	for lift: PtLift in context.trail.lifts:
		marks.append((lift.bounds.size / (body.radius * 4.0)).round())
	marks.append(ground.fences.all.size())
	# A zone only makes a walk dearer, but it rules a jump out.
	marks.append(ground.shunned.size() if peak > 0.0 else 0)
	marks.append([roundi(body.height / body.radius * 8.0), body.node.get("collision_mask")])
	var kind := "Node3D" if body.is_3d else "Node2D"
	for node: Node in body.node.get_viewport().find_children("*", kind, true, false):
		if node is StaticBody2D or node is StaticBody3D:
			marks.append([] if node in moving else body.pose_of(node))
		elif node is TileMapLayer:
			marks.append([node.tile_map_data, node.enabled, node.collision_enabled, node.position])
		elif node.is_class("TileMap"):
			marks.append(range(node.get_layers_count()).map(node.get_used_cells))
		elif node is GridMap:
			marks.append([node.get("data"), node.collision_layer, node.position])
		elif node is CSGShape3D:
			marks.append(
				[node.global_transform, node.use_collision, node.collision_layer, node.visible]
			)
	return marks.hash()
