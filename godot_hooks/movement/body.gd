extends RefCounted
## The player's body, in 2D or 3D, and what it would hit if it were elsewhere. It moves nothing.
##
## A position is that of the middle of the body's soles, or of its middle when seen from above.

const PtGameTime := preload("../core/game_time.gd")
const PtOverlaps := preload("overlaps.gd")
const PtPlaces := preload("../core/places.gd")
const PtZone := preload("zone.gd")

## Sizes for a player with no collision shape.
const PLAIN_RADIUS_2D := 8.0
const PLAIN_RADIUS_3D := 0.4
## The steps from a cell to its neighbours; the four straight ones first.
const COMPASS: Array[Vector3] = [
	Vector3(1, 0, 0), Vector3(-1, 0, 0), Vector3(0, 0, 1), Vector3(0, 0, -1),
	Vector3(1, 0, 1), Vector3(-1, 0, 1), Vector3(1, 0, -1), Vector3(-1, 0, -1),
]

var node: Node
var view: PtPlaces.PtView
var is_3d: bool
var is_side_on: bool
## Whether the physics engine stops it at walls.
var solid := false
## Whether it needs ground under it.
var falls: bool:
	get:
		# A body that has only just appeared has not begun to fall, so hovering is never final.
		_hovering = _hovering and _is_weightless()
		return _stands and not _hovering
var radius := 1.0
## The larger of its two half widths.
var girth := 1.0
var height := 0.0
var round_soled := true
## The steepest ground it stands on, in radians.
var max_slope := PI / 4.0
## From the node's origin to its position.
var offset := Vector3.ZERO
## How far a separation ray holds its other shapes off the ground.
var clearance := 0.0
## The bodies that sweeps and rays leave out; see [method overlook].
var overlooked := []

## What the last [method sweep] or [method ray] found.
var travel: Vector3
var normal: Vector3
var point: Vector3
var collider: Object

var _stands := false
var _hovering := false
var _last := Vector3.ZERO
var _pose: Variant
var _rid: RID
var _mask := -1
var _motion: RefCounted
var _result: RefCounted
var _ray: RefCounted
var _server: Object
var _space: Object
## Stands in for the engine's sweep once that has hit a detailed mesh.
var _overlaps: PtOverlaps
var _shapes_hit: Dictionary[RID, bool] = {}


func _init(player: Node, game_view: PtPlaces.PtView) -> void:
	node = _mover_of(player)
	view = game_view
	is_3d = game_view == PtPlaces.PtView.SPACE
	is_side_on = game_view == PtPlaces.PtView.SIDE
	_server = PhysicsServer3D if is_3d else PhysicsServer2D
	_motion = PhysicsTestMotionParameters3D.new() if is_3d else PhysicsTestMotionParameters2D.new()
	_result = PhysicsTestMotionResult3D.new() if is_3d else PhysicsTestMotionResult2D.new()
	_ray = PhysicsRayQueryParameters3D.new() if is_3d else PhysicsRayQueryParameters2D.new()
	measure()


## The node that really moves: the player, or the one character body directly under it.
static func _mover_of(player: Node) -> Node:
	if not (player is PhysicsBody2D or player is PhysicsBody3D):
		for child: Node in player.get_children():
			if child is CharacterBody2D or child is CharacterBody3D:
				return child
	return player


## Whether a collider is of a kind that moves about by itself.
static func wanders(other: Object) -> bool:
	var is_walker := other is CharacterBody2D or other is CharacterBody3D
	return is_walker or other is RigidBody2D or other is RigidBody3D


## Reads the shape again, since games resize and swap shapes.
func measure() -> void:
	var zone := PtZone.new(view, node)
	_space = (node.get_world_3d() if is_3d else node.get_world_2d()).direct_space_state
	solid = (node is PhysicsBody2D or node is PhysicsBody3D) and zone.extent() > 0.0
	radius = PLAIN_RADIUS_3D if is_3d else PLAIN_RADIUS_2D
	girth = radius
	height = 0.0 if view == PtPlaces.PtView.TOP_DOWN else radius * 4.0
	if zone.extent() > 0.0:
		_fit(zone)
	if solid:
		_pose = node.global_transform
		_rid = node.get_rid()
		overlook([])
		_mask = node.collision_mask
	if is_character():
		max_slope = node.floor_max_angle
	_stands = solid and view != PtPlaces.PtView.TOP_DOWN
	# A game with flat rooms may have no floor and no gravity.
	var is_aloft := _stands and is_3d and _is_weightless()
	_hovering = is_aloft and not sweep(at() + Vector3.UP * radius * 0.1, Vector3.DOWN * height)


func _is_weightless() -> bool:
	return is_character() and not node.is_on_floor() and node.velocity.y == 0.0


func alive() -> bool:
	return is_instance_valid(node) and node.is_inside_tree()


## False while the game has it paused.
func is_running() -> bool:
	return alive() and node.can_process()


func is_character() -> bool:
	return alive() and (node is CharacterBody2D or node is CharacterBody3D)


## Where it is, or last was.
func at() -> Vector3:
	if alive():
		_last = PtPlaces.to_space(node.global_position, view) + offset
	return _last


## The time in turns, as the body feels it: at some physics rates it moves on only some of them.
func clock() -> float:
	var rate := Engine.physics_ticks_per_second
	if rate % PtGameTime.turns_per_second == 0:
		return PtGameTime.turn()
	return Engine.get_physics_frames() * float(PtGameTime.turns_per_second) / rate


func grounded() -> bool:
	if not falls or not alive():
		return true
	if is_character() and node.is_on_floor():
		return true
	var resting: bool = not is_character() or absf(node.velocity.y) < radius * 0.01
	return resting and sweep(at() + Vector3.UP * radius * 0.1, Vector3.DOWN * radius * 0.2)


## Whether the body would hit something on this straight move.
func sweep(from: Vector3, motion: Vector3) -> bool:
	if clearance > 0.0:
		_motion.collide_separation_ray = motion.y < 0.0 and motion.x == 0.0 and motion.z == 0.0
	travel = motion
	# A body that is switched off may have been taken out of the physics world.
	if not solid or not (is_running() or alive() and _server.body_get_space(_rid).is_valid()):
		return false
	if _overlaps != null and _overlaps.sweep(from - offset, motion):
		var contact := _overlaps.contact
		if contact.is_empty():
			return false
		travel = motion * _overlaps.share
		return _hit(instance_from_id(contact.collider_id), contact.point, contact.normal)
	_pose.origin = PtPlaces.to_game(from - offset, view)
	_motion.from = _pose
	_motion.motion = PtPlaces.to_game(motion, view)
	if not _server.body_test_motion(_rid, _motion, _result):
		return false
	if is_3d and _overlaps == null:
		_note_shape()
	travel = motion * _result.get_collision_safe_fraction()
	return _hit(_result.get_collider(), _result.get_collision_point(), _result.get_collision_normal())


## Whether a thin line meets anything that would stop the body, or one with this [param mask].
func ray(from: Vector3, to: Vector3, mask := _mask) -> bool:
	if not solid:
		return false
	_ray.collision_mask = mask
	_ray.from = PtPlaces.to_game(from, view)
	_ray.to = PtPlaces.to_game(to, view)
	var hit: Dictionary = _space.intersect_ray(_ray)
	return not hit.is_empty() and _hit(hit.collider, hit.position, hit.normal)


## The solid thing that holds this point, if any; or with [param areas], the trigger on any layer.
func thing_at(place: Vector3, areas := false, mask := 0) -> Object:
	var query: RefCounted = (
		PhysicsPointQueryParameters3D.new() if is_3d else PhysicsPointQueryParameters2D.new()
	)
	query.position = PtPlaces.to_game(place, view)
	query.collision_mask = -1 if areas else mask if mask != 0 else _mask
	query.collide_with_areas = areas
	query.collide_with_bodies = not areas
	var found: Object = null
	for hit: Dictionary in _space.intersect_point(query, 8):
		var other := hit.collider as Node
		if other == null or other == node or node.is_ancestor_of(other):
			continue
		if found == null or other.is_greater_than(found):
			found = other
	return found


## Whether nothing solid holds this point, nor one that lies [param reach] from it along a heading.
func has_room(place: Vector3, sides: Array[Vector3], reach: float) -> bool:
	var is_free := func(side: Vector3) -> bool:
		return thing_at(place + side.normalized() * reach) == null
	return thing_at(place) == null and sides.all(is_free)


## The first so many headings of the compass, or in a side view the two that there are.
func headings(count: int) -> Array[Vector3]:
	return COMPASS.slice(0, 2 if is_side_on else count)


## The nodes in its viewport of a class, which is named without its "2D" or "3D".
func find_all(kind: String) -> Array[Node]:
	return node.get_viewport().find_children("*", kind + ("3D" if is_3d else "2D"), true, false)


## What it stands on, or null.
func underfoot() -> Object:
	return collider if ray(at() + Vector3.UP * radius, at() + Vector3.DOWN * radius) else null


## Where a node or a point of the game's is, or INF if it has gone.
func locate(target: Variant) -> Vector3:
	var place: Variant = PtPlaces.position_of(target)
	return Vector3.INF if place == null else PtPlaces.to_space(place, view)


## The game's own position for a player whose feet are here, as evidence.
func as_array(feet: Vector3) -> Array:
	return PtPlaces.to_array(feet - offset, view)


## The game's own position for a player whose feet are here, as a target to walk to.
func as_target(feet: Vector3) -> Variant:
	return PtPlaces.to_game(feet - PtPlaces.flat(offset), view)


## Something that changes when a collider moves, opens or goes.
func pose_of(other: Variant) -> Array:
	if PtPlaces.position_of(other) == null:
		return []
	var bounds := PtZone.new(view, other).bounds
	var layer: Variant = other.get("collision_layer")
	return [layer, (bounds.position / radius).round(), (bounds.size / radius).round()]


## Leaves these bodies out of sweeps and rays, until the next [method measure].
func overlook(bodies: Array) -> void:
	if not solid or not alive():
		return
	overlooked = bodies
	var rids: Array[RID] = []
	rids.assign(bodies.map(func(other: Node) -> RID: return other.get_rid()))
	_motion.exclude_bodies = rids
	rids.append(_rid)
	_ray.exclude = rids
	if _overlaps != null:
		_overlaps = PtOverlaps.new(node, radius, rids) if PtOverlaps.fit(node) else null


func _note_shape() -> void:
	var hit: RID = _result.get_collider_rid()
	var shape := PhysicsServer3D.body_get_shape(hit, _result.get_collider_shape())
	if not _shapes_hit.has(shape):
		_shapes_hit[shape] = true
		if PtOverlaps.suit(node, shape):
			_overlaps = PtOverlaps.new(node, radius, _ray.exclude)


## Notes what a sweep or a ray found, given in the game's coordinates.
func _hit(other: Object, game_point: Variant, game_normal: Variant) -> bool:
	collider = other
	point = PtPlaces.to_space(game_point, view)
	normal = PtPlaces.to_space(game_normal, view)
	return true


func _fit(zone: PtZone) -> void:
	var size := zone.parts[0].half * 2.0 if zone.parts.size() == 1 else zone.bounds.size
	var depth := size.x if is_side_on else size.z
	radius = maxf(minf(size.x, depth) / 2.0, zone.extent() * 0.1)
	girth = maxf(size.x, depth) / 2.0
	height = zone.bounds.size.y
	round_soled = zone.parts[0].curved
	var soles := zone.bounds.get_center() + Vector3.DOWN * height / 2.0
	clearance = maxf(soles.y - _tip_of_leg(), 0.0)
	height += clearance
	soles.y -= clearance
	offset = soles - PtPlaces.to_space(node.global_position, view)


## How low a separation ray reaches. A body stands on one to glide up steps.
func _tip_of_leg() -> float:
	var lowest := INF
	for child: Node in [] if view == PtPlaces.PtView.TOP_DOWN else node.get_children():
		if (child is CollisionShape2D or child is CollisionShape3D) and not child.disabled:
			var shape: Resource = child.shape
			if shape is SeparationRayShape2D or shape is SeparationRayShape3D:
				var along: Variant = Vector3.BACK if child is Node3D else Vector2.DOWN
				var tip: Variant = child.global_transform * (along * shape.length)
				lowest = minf(lowest, PtPlaces.to_space(tip, view).y)
	return lowest
