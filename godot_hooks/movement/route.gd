extends RefCounted
## A way to somewhere, as legs that are each straight.

enum PtKind { WALK, SQUEEZE, DROP, LINK }

const PtArc := preload("arc.gd")
const PtGround := preload("ground.gd")
const PtPlaces := preload("../core/places.gd")


class PtLeg:
	var to: Vector3
	var kind: PtKind

	func _init(end: Vector3, how := PtKind.WALK) -> void:
		to = end
		kind = how


## A leg by a jump, a ladder, a lift or the like.
class PtLink:
	extends PtLeg
	## What offered it. See way.gd.
	var way: RefCounted
	## What it is made by. Failures are counted for this.
	var source: Variant
	var from: Vector3
	## Where the player gets on, or takes off.
	var via: Vector3
	var cost: float
	## Whether its purpose is to touch the goal on the way.
	var grabs := false
	## Whether it ends where the player cannot stay, as on a moving deck.
	var ends_aboard := false
	## Whatever else its way needs to cross it.
	var details := {}

	func _init(start: Vector3, end: Vector3) -> void:
		super(end, PtKind.LINK)
		from = start
		via = start


## A jump. It takes off at [member via], which may be nearer the edge than [member from].
class PtLeap:
	extends PtLink
	var arc: PtArc
	## Frames of going straight up before steering.
	var delay := 0
	## Where its run-up starts, if it has one.
	var run_up := Vector3.INF
	## Whether "run" is held for it.
	var runs := false


var start: Vector3
var legs: Array[PtLeg] = []
## Whether it ends at the goal, and not merely as near as can be.
var complete := false
## Whether it has a drop that there may be no way back from.
var one_way := false
## Whether the adapter, the mesh or the tiles gave it, so that no sweep has tested it.
var is_suggested := false


func _init(from: Vector3) -> void:
	start = from


func add(to: Vector3) -> void:
	legs.append(PtLeg.new(to))


func end() -> Vector3:
	return start if legs.is_empty() else legs[-1].to


## The index of the first jump from this leg on, unless another link comes before it; or -1.
func next_jump(from: int) -> int:
	var index := legs.find_custom(func(leg: PtLeg) -> bool: return leg is PtLink, from)
	return index if index >= 0 and legs[index] is PtLeap else -1


## Whether its last leg is a jump that touches the goal in mid-air.
func grabs() -> bool:
	return not legs.is_empty() and legs[-1] is PtLeap and legs[-1].grabs


func length() -> float:
	var total := 0.0
	var from := start
	for leg: PtLeg in legs:
		total += from.distance_to(leg.to)
		from = leg.to
	return total


func trespasses(ground: PtGround) -> bool:
	var from := start
	for leg: PtLeg in legs:
		if ground.trespasses(from, leg.to):
			return true
		from = leg.to
	return false


## Pulls the walked stretches taut, then cuts their corners.
func straighten(ground: PtGround) -> void:
	var pulled: Array[PtLeg] = []
	var from := start
	var index := 0
	while index < legs.size():
		var last := _furthest(ground, from, index)
		pulled.append(legs[last])
		from = legs[last].to
		index = last + 1
	legs = pulled
	for corner: int in legs.size() - 1:
		if legs[corner].kind == PtKind.WALK and legs[corner + 1].kind == PtKind.WALK:
			var before := start if corner == 0 else legs[corner - 1].to
			var after := legs[corner + 1].to
			_slide_corner(ground, legs[corner], before, after)
			_slide_corner(ground, legs[corner], after, before)


## Whether a route of one leg has floor on both sides of it.
func is_clear_of_edges(ground: PtGround) -> bool:
	return _roomy(ground, start, end().move_toward(start, ground.body.radius))


## For a player with no diagonals: turns slanting legs into as few right angles as fit.
func square(ground: PtGround, right: Vector3, down: Vector3) -> void:
	var slanting := legs
	var axes := Basis(right, Vector3.UP, down)
	legs = []
	for leg: PtLeg in slanting:
		if leg.kind == PtKind.WALK:
			_add_squared(ground, axes, leg.to)
		else:
			legs.append(leg)


func _add_squared(ground: PtGround, axes: Basis, to: Vector3) -> void:
	var from := end()
	var shares := axes.inverse() * (to - from)
	if minf(absf(shares.x), absf(shares.z)) <= ground.body.radius:
		add(to)
		return
	var across := from + axes.x * shares.x
	var along := from + axes.z * shares.z
	# The longer side comes last, so that the player arrives facing the way it was going.
	for corner: Vector3 in [along, across] if absf(shares.x) > absf(shares.z) else [across, along]:
		if _roomy(ground, from, corner) and _roomy(ground, corner, to):
			add(corner)
			add(to)
			return
	_add_squared(ground, axes, from.lerp(to, 0.5))
	_add_squared(ground, axes, to)


func _furthest(ground: PtGround, from: Vector3, first: int) -> int:
	var best := first
	var probe := first + 1
	var misses := 0
	var limit := first
	while limit < legs.size() and legs[limit].kind == PtKind.WALK:
		limit += 1
	while probe < limit and misses < 3:
		if _roomy(ground, from, legs[probe].to):
			best = probe
			misses = 0
		else:
			misses += 1
		var skip := 1 if misses > 0 else 1 + ((probe - first) >> 1)
		probe = limit if probe == limit - 1 else mini(probe + skip, limit - 1)
	return best


func _slide_corner(ground: PtGround, corner: PtLeg, along: Vector3, seen: Vector3) -> void:
	for share: float in [0.5, 0.25, 0.12]:
		var moved := corner.to.lerp(along, share)
		if moved.distance_to(corner.to) < ground.cell:
			return
		if _roomy(ground, seen, moved) and _roomy(ground, moved, along):
			corner.to = moved


## Keys steer roughly, so a short cut needs room on both sides.
func _roomy(ground: PtGround, from: Vector3, to: Vector3) -> bool:
	if ground.trespasses(from, to):
		return false
	if ground.body.is_side_on or from.distance_to(to) < ground.cell * 2.0:
		return ground.joins(from, to)
	var along := PtPlaces.flat(to - from).normalized() * ground.body.radius
	var aside := along.cross(Vector3.UP) * 0.4
	return ground.joins(from + aside, to + aside) and ground.joins(from - aside, to - aside)
