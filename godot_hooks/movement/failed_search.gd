extends "walk_part.gd"
## Keeps a search that found no way for as long as the level stays as it was, so that a hopeless
## goal costs one search however often it is asked for.

const PtLift := preload("lift.gd")
const PtSearch := preload("search.gd")

## Bodies that wander are checked one by one, and after this many frames nothing is trusted.
const LONGEST_KEPT := 7200

## Whether a search here has ever run out of tests.
var is_vast := false

var _search: PtSearch
var _level := 0
var _frame := 0
var _pace := 0.0
var _aim: Vector3
## What stopped the search. A room that is loaded again looks the same, but these are gone.
var _walls := []
var _asked: Dictionary[Vector3i, bool] = {}


func keep(search: PtSearch, goal: PtGoal) -> void:
	if not _ground.bumps.is_empty() or _ground.has_dropped_links:
		return
	var level := _fingerprint()
	if level != _level:
		_asked.clear()
	_search = search
	_walls = search.failures.map(func(failure: Dictionary) -> Variant: return failure.blocker)
	_walls = _walls.filter(func(it: Variant) -> bool: return it != null and not PtBody.wanders(it))
	_aim = goal.origin if goal.is_place else Vector3.INF
	is_vast = is_vast or not search.exhausted
	_level = level
	_pace = _gait.pace
	_frame = _actor.now()


## The kept search, if it shows that there is no way to this goal; or else null.
func recall(goal: PtGoal) -> PtSearch:
	if _search == null or _ground.permit.is_valid() or not _search.is_of(_body):
		return null
	if _actor.now() - _frame > LONGEST_KEPT or _gait.pace > _pace * 1.1:
		return null
	# One that ran out of tests says nothing about other goals.
	if not _search.exhausted and goal.origin.distance_to(_aim) > _ground.cell * PtSearch.LONG:
		return null
	var is_unchanged := _walls.all(is_instance_valid) and _level == _fingerprint()
	if not is_unchanged or not _search.is_near(_body.at()) or _search.failures.any(_has_opened):
		return null
	return null if _search.may_reach(goal, _ground) else _search


## True only the first time that it is asked about a goal, in the level as it is.
func is_new(goal: PtGoal) -> bool:
	var key := Vector3i(goal.origin.round())
	var asked := _asked.has(key)
	_asked[key] = true
	return not asked


## Whether a body that has moved off was all that stood before ground that the search never saw.
func _has_opened(failure: Dictionary) -> bool:
	if not failure.wanders:
		return false
	var beyond: Vector3 = failure.from + failure.heading * _ground.cell * PtSearch.LONG
	var end := _ground.walk(failure.from, beyond)
	var got_far := _ground.stop.distance_to(beyond) < _ground.cell * 2
	return (end != PtGround.PtEnd.WALL or got_far) and not _search.is_near(_ground.stop)


## A number that changes with anything fixed that could stop or carry the player.
func _fingerprint() -> int:
	var peak: float = 0.0 if _gait.arcs.is_empty() else _gait.arcs[-1].peak
	var marks := [peak, _gait.step_height, _gait.powers.keys(), _ground.fences.all.size()]
	for lift: PtLift in _trail.lifts:
		marks.append((lift.bounds.size / (_body.radius * 4.0)).round())
	# A zone only makes a walk cost more, but it rules a jump out.
	marks.append(_ground.avoided.size() if peak > 0.0 else 0)
	marks.append([roundi(_body.height / _body.radius * 8.0), _body.node.get("collision_mask")])
	for node: Node in _body.find_all("Node"):
		if node is StaticBody2D or node is StaticBody3D:
			marks.append([] if node in _body.overlooked else _body.pose_of(node))
		elif node is TileMapLayer:
			marks.append([node.tile_map_data, node.enabled, node.collision_enabled, node.position])
		elif node.is_class("TileMap"):
			marks.append(range(node.get_layers_count()).map(node.get_used_cells))
		elif node is GridMap:
			marks.append([node.get("data"), node.collision_layer, node.position])
		elif node is CSGShape3D:
			marks.append([node.global_transform, node.use_collision, node.collision_layer, node.visible])
	return marks.hash()
