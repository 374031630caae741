extends "walk_component.gd"
## Caches a search that found no route for as long as the level is unchanged, so that an unreachable
## goal costs one search however often it is asked for.

const PtLift := preload("lift.gd")
const PtSearch := preload("search.gd")

## After this many frames the cached search is no longer trusted.
const LONGEST_KEPT := 7200

## Whether a search in this area has ever run out of tests.
var has_run_out := false

var _search: PtSearch
var _level := 0
var _frame := 0
var _pace := 0.0
var _aim: Vector3
## The colliders that stopped the search. A reloaded room looks the same, but these are freed.
var _walls := []
var _asked: Dictionary[Vector3i, bool] = {}


func keep(search: PtSearch, goal: PtGoal) -> void:
	if not _ground.bumps.is_empty() or _ground.has_dropped_links:
		return
	var level := fingerprint()
	if level != _level:
		_asked.clear()
	_search = search
	_walls = search.failures.map(func(failure: Dictionary) -> Variant: return failure.blocker)
	_walls = _walls.filter(func(it: Variant) -> bool: return it != null and not PtBody.wanders(it))
	_aim = goal.origin if goal.is_place else Vector3.INF
	has_run_out = has_run_out or not search.exhausted
	_level = level
	_pace = _motion.pace
	_frame = _actor.now()


## Returns the cached search if it shows that this goal has no route, and otherwise null.
func recall(goal: PtGoal) -> PtSearch:
	if _search == null or _ground.permit.is_valid() or not _search.is_of(_body):
		return null
	if _actor.now() - _frame > LONGEST_KEPT or _motion.pace > _pace * 1.1:
		return null
	# A search that ran out of tests says nothing about other goals.
	if not _search.exhausted and goal.origin.distance_to(_aim) > _ground.cell * PtSearch.LONG:
		return null
	var is_unchanged := _walls.all(is_instance_valid) and _level == fingerprint()
	if not is_unchanged or not _search.is_near(_body.at()) or _search.failures.any(_has_opened):
		return null
	return null if _search.may_reach(goal, _ground) else _search


## Returns true only the first time that it is asked about a goal in the unchanged level.
func is_new(goal: PtGoal) -> bool:
	var key := Vector3i(goal.origin.round())
	var asked := _asked.has(key)
	_asked[key] = true
	return not asked


## Returns a hash of everything fixed that could stop or carry the player.
func fingerprint() -> int:
	var peak: float = 0.0 if _motion.arcs.is_empty() else _motion.arcs[-1].peak
	var facts := [peak, _motion.step_height, _motion.powers.keys(), _ground.script_walls.all.size()]
	for lift: PtLift in _memory.lifts:
		facts.append((lift.bounds.size / (_body.radius * 4.0)).round())
	# An avoided zone only makes a walk cost more, but it rules out a jump.
	facts.append(_ground.avoided.size() if peak > 0.0 else 0)
	facts.append([roundi(_body.height / _body.radius * 8.0), _body.node.get("collision_mask")])
	for node: Node in _body.find_all("Node"):
		if node is StaticBody2D or node is StaticBody3D:
			facts.append([] if node in _body.ignored else _body.pose_of(node))
		elif node is TileMapLayer:
			facts.append([node.tile_map_data, node.enabled, node.collision_enabled, node.position])
		elif node.is_class("TileMap"):
			facts.append(range(node.get_layers_count()).map(node.get_used_cells))
		elif node is GridMap:
			facts.append([node.get("data"), node.collision_layer, node.position])
		elif node is CSGShape3D:
			facts.append([node.global_transform, node.use_collision, node.collision_layer, node.visible])
	return facts.hash()


## Returns whether a moving body has since cleared the route to ground that the search never saw.
func _has_opened(failure: Dictionary) -> bool:
	if not failure.wanders:
		return false
	var beyond: Vector3 = failure.from + failure.heading * _ground.cell * PtSearch.LONG
	var end := _ground.walk(failure.from, beyond)
	var got_far := _ground.stop.distance_to(beyond) < _ground.cell * 2
	return (end != PtGround.PtEnd.WALL or got_far) and not _search.is_near(_ground.stop)
