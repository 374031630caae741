extends RefCounted
## A target, and what counts as being there.
##
## There are two standards: [method gap] is where the player should get to, and [method will_do]
## is what is accepted when something solid leaves no way nearer.

const PtBody := preload("body.gd")
const PtPlaces := preload("../core/places.gd")
const PtZone := preload("zone.gd")

## A solid round a plain marker is taken to be the thing itself up to this many body radii wide.
const LARGEST_PROP := 12.0

var target: Variant
## Where the target was when it was last measured.
var origin: Vector3
## Whether the player touched it in mid-air.
var touched := false

var _body: PtBody
var _within: float
var _trigger: PtZone
var _area: Variant
var _solid: PtZone
## Its bodies that the player walks through, such as an item on a shelf.
var _own: PtZone
var _solids: Array[Object] = []
var _is_node: bool
## The node's own position, which may be far from its shapes.
var _pivot: Vector3


## [param within] is 0 to infer it.
func _init(body: PtBody, wanted: Variant, within := 0.0) -> void:
	_body = body
	target = wanted
	_within = within
	_is_node = typeof(wanted) == TYPE_OBJECT
	measure()


func exists() -> bool:
	return PtPlaces.position_of(target) != null


## Whether it is one particular place.
func is_place() -> bool:
	return true


## Whether it is something to stand on, not beside.
func can_be_entered() -> bool:
	var marks: bool = not _is_node or target is Marker2D or target is Marker3D
	return _solids.is_empty() and (marks or _trigger != null)


## The goal that counts from here, which differs only for a choice of several.
func seen_from(_feet: Vector3) -> RefCounted:
	return self


## A guess at the way left, for the search.
func estimate(feet: Vector3) -> float:
	return feet.distance_to(origin)


## How far the target has moved since it was measured.
func drift() -> float:
	return _locate().distance_to(_pivot) if _is_node else 0.0


func measure() -> void:
	if not exists():
		return
	origin = _locate()
	_pivot = origin
	var at_trigger := _trigger != null and gap(_body.at()) < _body.girth * 2.0
	_trigger = null
	_solid = PtZone.new(_body.view)
	_own = PtZone.new(_body.view)
	_solids.clear()
	if not _is_node:
		return
	_collect(target, 0)
	var zone := _trigger if _trigger != null else _solid
	if not zone.parts.is_empty() and zone.gap(origin, _body.height, 0.0) > _body.girth * 2.0:
		origin = zone.bounds.get_center()
		origin.y = zone.bounds.position.y
	# A collectable often switches its shape off at the first touch.
	touched = touched or (at_trigger and _trigger == null)
	if _solids.is_empty() and _trigger == null and _body.solid:
		var holder := _body.thing_at(origin + Vector3.UP * _body.height * 0.3)
		var size := PtZone.new(_body.view, holder).extent()
		if size > 0.0 and size < _body.radius * LARGEST_PROP:
			_solids.append(holder)
			_solid.add(holder)


## The point to head for from here.
func aim(from: Vector3) -> Vector3:
	if _within <= 0.0 and _trigger != null:
		return _trigger.entry(from, _body.radius * 2.0)
	if _within <= 0.0 and not _solid.parts.is_empty():
		return _solid.entry(from, _body.radius * 2.0)
	return origin


## How far there is still to go; 0 or less on arrival.
func gap(feet: Vector3) -> float:
	if _within > 0.0:
		return _point_gap(feet, _within)
	var touch := INF
	if not _solid.parts.is_empty():
		touch = _solid.gap(feet, _body.height, -_body.radius * 1.25)
	if _trigger == null:
		return touch if touch < INF else _point_gap(feet, _body.radius * 0.75)
	var inside := _trigger.gap(feet, _body.height, _body.radius)
	if touch == INF:
		return inside
	# A wide area round a solid thing may be its sight, not its reach, so go right up to it.
	var middle := PtPlaces.flat(_trigger.bounds.get_center() - feet).length() - _body.radius
	return maxf(_trigger.gap(feet, _body.height, -_body.radius * 0.5), minf(touch, middle))


func will_do(feet: Vector3) -> bool:
	if _within <= 0.0 and _trigger != null:
		if _trigger.gap(feet, _body.height, -_body.radius * 0.8) <= 0.0:
			return true
	if not _solid.parts.is_empty():
		if _solid.gap(feet, _body.height, -_body.girth * 1.6) <= 0.0:
			return true
	if _within > 0.0:
		return _point_gap(feet, _within + _body.radius * 0.1) <= 0.0
	return _point_gap(feet, _body.girth * (2.0 if _is_node else 1.25)) <= 0.0


## Whether a body in flight touches the target.
func brushes(feet: Vector3) -> bool:
	if _within <= 0.0 and _trigger != null:
		return _trigger.gap(feet, _body.height, -_body.radius * 0.5) <= 0.0
	return gap(feet) <= 0.0


## False if the target is an area that would notice the player, and does not.
func is_felt() -> bool:
	if _trigger == null or _within > 0.0 or not _solids.is_empty() or not _body.solid:
		return true
	if not is_instance_valid(_area) or not _body.alive() or not _area.monitoring:
		return true
	return not _area.collision_mask & _body.node.collision_layer or _area.overlaps_body(_body.node)


## Whether this collider is the target or a part of it.
func owns(collider: Object) -> bool:
	return collider in _solids


func solids() -> Array[Object]:
	return _solids


## The radius of what the target fills.
func extent() -> float:
	if not _solid.parts.is_empty():
		return _solid.extent()
	return _trigger.extent() if _trigger != null else 0.0


## The middle of what there is to look at.
func middle() -> Vector3:
	if not _own.parts.is_empty():
		return _own.bounds.get_center()
	if not _solid.parts.is_empty():
		return _solid.bounds.get_center()
	return _trigger.bounds.get_center() if _trigger != null else origin


func _locate() -> Vector3:
	var place: Variant = PtPlaces.position_of(target)
	if place == null:
		return origin
	return PtPlaces.to_space(place, _body.view) + PtPlaces.flat(_body.offset)


func _point_gap(feet: Vector3, reach: float) -> float:
	var across := PtPlaces.flat(origin - feet).length() - reach
	var slack := maxf(reach * 0.5, _body.radius)
	var up := maxf(origin.y - feet.y - _body.height, feet.y - origin.y) - slack
	if up <= 0.0 or not _body.falls:
		return across
	return Vector2(maxf(across, 0.0), up).length()


func _collect(node: Node, depth: int) -> void:
	if node == _body.node:
		return
	if node is Area2D or node is Area3D:
		var zone := PtZone.new(_body.view, node)
		if not zone.parts.is_empty() and (_trigger == null or zone.extent() < _trigger.extent()):
			_trigger = zone
			_area = node
		if depth == 0 and _trigger != null:
			return
	elif node is PhysicsBody2D or node is PhysicsBody3D:
		if not _body.solid or node.collision_layer & _body.node.collision_mask:
			_solids.append(node)
			_solid.add(node)
		else:
			_own.add(node)
	if depth < 3:
		for child: Node in node.get_children():
			_collect(child, depth + 1)
