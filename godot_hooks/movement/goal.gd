extends RefCounted
## A target to walk to, and the tests of whether the player has arrived.
##
## There are two tests. [method gap] measures to where the player should get, and
## [method is_close_enough] is accepted when something solid keeps the player from getting nearer.

const PtBody := preload("body.gd")
const PtLocate := preload("../core/locate.gd")
const PtZone := preload("zone.gd")

## A body round a plain marker counts as the target itself, up to this many body radii in size.
const LARGEST_PROP := 12.0

var target: Variant
## The distance that counts as arrival, or 0 to infer it from the target's shapes.
var within: float
## Where the target was when it was last measured.
var origin: Vector3
## Whether the goal is one particular place, which the goal of roaming is not.
var is_place := true
## Whether the player has touched the target in passing, as in mid-air.
var touched := false
## The target's bodies that stop the player.
var solids: Array[Object] = []

var _body: PtBody
## The target's smallest area. A zone with no shapes is empty, and infinitely far away.
var _trigger: PtZone
var _area: Variant
var _solid: PtZone
## The target's bodies that the player walks through, such as an item on a shelf.
var _own: PtZone
var _is_node: bool
## The node's own position, which may be far from its shapes.
var _pivot: Vector3


func _init(body: PtBody, wanted: Variant, reach := 0.0) -> void:
	_body = body
	target = wanted
	within = reach
	_is_node = typeof(wanted) == TYPE_OBJECT
	_trigger = PtZone.new(body.view)
	measure()


func exists() -> bool:
	return PtLocate.position_of(target) != null


## Returns whether the target is something to stand on, rather than beside.
func can_be_entered() -> bool:
	var marks: bool = not _is_node or target is Marker2D or target is Marker3D
	return solids.is_empty() and (marks or not _trigger.is_empty())


## Returns the goal that counts from a place. Only a goal with several targets returns another.
func seen_from(_feet: Vector3) -> RefCounted:
	return self


## Returns the search's estimate of the remaining distance.
func estimate(feet: Vector3) -> float:
	return feet.distance_to(origin)


## Returns how far the target has moved since it was measured.
func drift() -> float:
	return _locate().distance_to(_pivot) if _is_node else 0.0


func measure() -> void:
	if not exists():
		return
	origin = _locate()
	_pivot = origin
	var at_trigger := not _trigger.is_empty() and gap(_body.at()) < _body.girth * 2.0
	_trigger = PtZone.new(_body.view)
	_solid = PtZone.new(_body.view)
	_own = PtZone.new(_body.view)
	solids.clear()
	if not _is_node:
		return
	_collect_shapes(target, 0)
	var zone := _solid if _trigger.is_empty() else _trigger
	if not zone.is_empty() and zone.gap(origin, _body.height, 0.0) > _body.girth * 2.0:
		origin = zone.bounds.get_center()
		origin.y = zone.bounds.position.y
	# A collectable often switches its shape off at the first touch.
	touched = touched or (at_trigger and _trigger.is_empty())
	if solids.is_empty() and _trigger.is_empty() and _body.solid:
		var container := _body.object_at(origin + Vector3.UP * _body.height * 0.3)
		var size := PtZone.new(_body.view, container).extent()
		if size > 0.0 and size < _body.radius * LARGEST_PROP:
			solids.append(container)
			_solid.add(container)


## Returns the point to head for from here.
func aim(from: Vector3) -> Vector3:
	var zone := _solid if _trigger.is_empty() else _trigger
	return origin if within > 0.0 or zone.is_empty() else zone.entry(from, _body.radius * 2.0)


## Returns how far there is still to go; 0 or less on arrival.
func gap(feet: Vector3) -> float:
	if within > 0.0:
		return _point_gap(feet, within)
	var touch := _solid.gap(feet, _body.height, -_body.radius * 1.25)
	if _trigger.is_empty():
		return touch if touch < INF else _point_gap(feet, _body.radius * 0.75)
	if touch == INF:
		return _trigger.gap(feet, _body.height, _body.radius)
	# A wide area round a solid object may be its range of sight, so the player goes right up to it.
	var middle := PtLocate.flat(_trigger.bounds.get_center() - feet).length() - _body.radius
	return maxf(_trigger.gap(feet, _body.height, -_body.radius * 0.5), minf(touch, middle))


func is_close_enough(feet: Vector3) -> bool:
	if within <= 0.0 and _trigger.gap(feet, _body.height, -_body.radius * 0.8) <= 0.0:
		return true
	if _solid.gap(feet, _body.height, -_body.girth * 1.6) <= 0.0:
		return true
	if within > 0.0:
		return _point_gap(feet, within + _body.radius * 0.1) <= 0.0
	return _point_gap(feet, _body.girth * (2.0 if _is_node else 1.25)) <= 0.0


## Returns whether a body in flight touches the target.
func touches(feet: Vector3) -> bool:
	if within <= 0.0 and not _trigger.is_empty():
		return _trigger.gap(feet, _body.height, -_body.radius * 0.5) <= 0.0
	return gap(feet) <= 0.0


## Returns false only if the target is an area that should detect the player, and does not.
func detects_player() -> bool:
	if _trigger.is_empty() or within > 0.0 or not solids.is_empty() or not _body.solid:
		return true
	if not is_instance_valid(_area) or not _body.alive() or not _area.monitoring:
		return true
	return not _area.collision_mask & _body.node.collision_layer or _area.overlaps_body(_body.node)


## Returns the radius of the space that the target fills.
func extent() -> float:
	return (_trigger if _solid.is_empty() else _solid).extent()


## Returns the point of the target that the player should look at.
func middle() -> Vector3:
	for zone: PtZone in [_own, _solid, _trigger]:
		if not zone.is_empty():
			return zone.bounds.get_center()
	return origin


func _locate() -> Vector3:
	return _body.locate(target) + PtLocate.flat(_body.offset) if exists() else origin


func _point_gap(feet: Vector3, reach: float) -> float:
	var across := PtLocate.flat(origin - feet).length() - reach
	var slack := maxf(reach * 0.5, _body.radius)
	var up := maxf(origin.y - feet.y - _body.height, feet.y - origin.y) - slack
	if up <= 0.0 or not _body.falls:
		return across
	return Vector2(maxf(across, 0.0), up).length()


func _collect_shapes(node: Node, depth: int) -> void:
	if node == _body.node:
		return
	if node is Area2D or node is Area3D:
		var zone := PtZone.new(_body.view, node)
		if not zone.is_empty() and (_trigger.is_empty() or zone.extent() < _trigger.extent()):
			_trigger = zone
			_area = node
		if depth == 0 and not _trigger.is_empty():
			return
	elif node is PhysicsBody2D or node is PhysicsBody3D:
		if not _body.solid or node.collision_layer & _body.node.collision_mask:
			solids.append(node)
			_solid.add(node)
		else:
			_own.add(node)
	if depth < 3:
		for child: Node in node.get_children():
			_collect_shapes(child, depth + 1)
