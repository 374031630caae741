extends RefCounted
## Explains a search that failed: what was in the way, and by how much.

const Body := preload("body.gd")
const Gait := preload("gait.gd")
const Goal := preload("goal.gd")
const Ground := preload("ground.gd")
const Places := preload("places.gd")
const Search := preload("search.gd")
const Trail := preload("trail.gd")
const MOST_BLOCKERS := 6
## How many of the failed edges nearest the goal are looked at closely.
const MOST_EXAMINED := 400
## A slope up to this many degrees over the limit is just beyond it; a steeper one is a wall.
const NEAR_SLOPE := 20.0
## A ledge or gap up to this many times the best jump is just beyond it.
const NEAR_JUMP := 1.6

var _gait: Gait
var _ground: Ground
var _body: Body
var _search: Search
var _goal: Goal
var _failures: Array[Dictionary] = []


func _init(gait: Gait, ground: Ground, search: Search, goal: Goal) -> void:
	_gait = gait
	_ground = ground
	_body = ground.body
	_search = search
	_goal = goal
	var order: Array[Vector2] = []
	for index: int in search.failures.size():
		order.append(Vector2(search.failures[index].from.distance_to(goal.origin), index))
	order.sort()
	for entry: Vector2 in order:
		_failures.append(search.failures[int(entry.y)])


## {inside: path} if the player is stuck in a body, {falling: true} if over a void, or else {}.
static func placement(body: Body) -> Dictionary:
	if not body.solid or not body.alive():
		return {}
	var here := body.at()
	var holder := body.thing_at(here + Vector3.UP * body.height * 0.5)
	if holder != null and not _lets_through(body, here):
		return {"inside": Places.path_of(holder)}
	var depth := Vector3.DOWN * body.radius * Ground.DEEPEST * 10.0
	if not body.grounded() and not body.ray(here, here + depth) and not body.sweep(here, depth / 10.0):
		return {"falling": true}
	return {}


static func _lets_through(body: Body, here: Vector3) -> bool:
	return body.view == Places.View.SIDE and not body.sweep(here, Vector3.UP * body.radius * 0.1)


## The colliders that best explain the failure, the likeliest first.
func blockers() -> Array[Object]:
	var found: Array[Object] = []
	var opening := _opening()
	if opening != null:
		found.append(opening)
	for failure: Dictionary in _failures:
		var blocker: Variant = failure.blocker
		if is_instance_valid(blocker) and not blocker in found and not _goal.owns(blocker):
			found.append(blocker)
			if found.size() == MOST_BLOCKERS:
				break
	return found


func evidence(trail: Trail) -> Dictionary:
	var closest := _search.places[_search.closest]
	var facts := {
		"closest": _as_array(closest),
		"gap": snappedf(closest.distance_to(_goal.origin), 0.01),
		"blockers": blockers().map(Places.path_of),
	}
	if not facts.blockers.is_empty():
		facts["blocker"] = facts.blockers[0]
	var ability := _ability()
	if not ability.is_empty():
		facts["ability"] = ability
	var trap := _trap(trail)
	if not trap.is_empty():
		facts["trap"] = trap
	return facts


## What closes a way through: a thing with unreached ground right behind it. The smallest such
## thing, at a gap if there is one, is more likely a gate or a stray prop than the wall it stands in.
func _opening() -> Object:
	var sizes: Dictionary[Object, float] = {}
	var best: Object = null
	var least := INF
	for failure: Dictionary in _failures:
		var blocker: Variant = failure.blocker
		if not is_instance_valid(blocker) or _goal.owns(blocker):
			continue
		if not sizes.has(blocker):
			var extent := Goal.Zone.new(_body.view, blocker).extent()
			sizes[blocker] = extent if extent > 0.0 else _body.radius * 200.0
		var score: float = sizes[blocker] * (2.0 if failure.narrow else 4.0)
		score += failure.from.distance_to(_goal.origin)
		if score < least and _hides_ground(failure, sizes[blocker]):
			best = blocker
			least = score
	return best


func _hides_ground(failure: Dictionary, size: float) -> bool:
	if failure.heading.dot(-failure.facing) < 0.9:
		return false
	for depth: float in [_body.radius * 4.0, minf(size, _body.radius * 8.0) * 2.0 + _ground.cell]:
		var behind: Vector3 = failure.contact + failure.heading * depth
		behind.y = failure.from.y
		if _body.thing_at(behind + Vector3.UP * _body.height * 0.5) != null:
			continue
		if _body.falls and not _ground.has_floor(behind, _body.height, _body.height * 2.0):
			continue
		return not _search.is_near(behind)
	return false


func _ability() -> Dictionary:
	var best := {}
	if not _body.falls:
		return best
	for failure: Dictionary in _failures.slice(0, MOST_EXAMINED):
		var found := {}
		if failure.end != Ground.End.WALL:
			found = _gap(failure)
		elif failure.blocker != null and _goal.origin.y > failure.from.y + _body.radius * 0.25:
			found = _slope(failure)
			found = found if not found.is_empty() else _ledge(failure)
		if not found.is_empty() and (best.is_empty() or _excess(found) < _excess(best) - 0.02):
			best = found
	return best


func _excess(ability: Dictionary) -> float:
	return ability.takes / maxf(ability.best, _body.radius)


func _slope(failure: Dictionary) -> Dictionary:
	var beyond: Vector3 = failure.contact + failure.heading * _body.radius * 0.5
	if not _body.ray(beyond + Vector3.UP * _body.radius * 2.0, beyond + Vector3.DOWN * _body.radius):
		return {}
	var degrees := rad_to_deg(_body.normal.angle_to(Vector3.UP))
	var limit := rad_to_deg(_body.max_slope)
	if degrees <= limit or degrees > limit + NEAR_SLOPE or _body.normal.dot(failure.facing) < 0.98:
		return {}
	return _shortfall("slope", _body.collider, degrees, limit)


func _ledge(failure: Dictionary) -> Dictionary:
	var best := maxf(_gait.step_height, _body.radius * (1.0 - cos(_body.max_slope)))
	best = best if _body.round_soled else _gait.step_height
	if not _gait.arcs.is_empty():
		best = _gait.arcs[-1].peak
	var top: Vector3 = failure.contact + failure.heading * _body.radius * 0.5
	top.y = failure.from.y + maxf(best * NEAR_JUMP, _body.height * 0.5)
	if _body.thing_at(top) != null or not _ground.has_floor(top, 0.0, top.y - failure.from.y):
		return {}
	var takes: float = _body.point.y - failure.from.y
	if takes < best * 0.9 or _search.is_near(_body.point):
		return {}
	return _shortfall("ledge", _body.collider, takes, best)


func _gap(failure: Dictionary) -> Dictionary:
	if _search.jumps == null:
		return {}
	var peak: float = _gait.arcs[-1].peak
	var step: Vector3 = failure.heading * _body.radius * 0.25
	var place: Vector3 = failure.from
	for _step: int in 16:
		if _ground.has_floor(place + step, _body.radius, _body.radius):
			place += step
	var brink := place
	while place.distance_to(brink) < _search.jumps.reach(0.0) * NEAR_JUMP:
		place += step
		if _ground.has_floor(place, peak * NEAR_JUMP, peak):
			var rise := _body.point.y - brink.y
			var nearer := _body.point.distance_to(_goal.origin) < brink.distance_to(_goal.origin)
			if _search.is_near(_body.point) or not nearer:
				break
			if rise > peak:
				return _shortfall("ledge", _body.collider, rise, peak)
			return _shortfall("gap", _body.collider, place.distance_to(brink), _search.jumps.reach(rise))
	return {}


func _shortfall(what: String, obstacle: Object, takes: float, best: float) -> Dictionary:
	return {
		"what": what,
		"obstacle": Places.path_of(obstacle),
		"takes": snappedf(takes, 0.01),
		"best": snappedf(best, 0.01),
	}


func _trap(trail: Trail) -> Dictionary:
	if not _search.exhausted or trail.drops.is_empty():
		return {}
	var drop := trail.drops[-1]
	if _search.is_near(drop.from) or not _search.is_near(drop.to):
		return {}
	var box := AABB(_search.places[0], Vector3.ZERO)
	for place: Vector3 in _search.places:
		box = box.expand(place)
	var sides := [box.size.x] if _body.view == Places.View.SIDE else [box.size.x, box.size.z]
	var words := sides.map(func(side: float) -> String: return String.num(side + _body.girth * 2, 1))
	return {
		"position": _as_array(drop.from),
		"frame": drop.frame,
		"reachable": "ground about %s units across" % " by ".join(words),
	}


func _as_array(feet: Vector3) -> Array:
	return Places.to_array(feet - _body.offset, _body.view)
