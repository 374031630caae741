extends RefCounted
## What is known of one area of a grid game. A cell is taken to be free until something shows
## otherwise: a collider, the adapter, a bump, or bumps on other cells with the same tile.

const PtGait := preload("gait.gd")
const PtGround := preload("ground.gd")
const PtPlaces := preload("../core/places.gd")
const PtZone := preload("zone.gd")

const STEPS: Dictionary[String, Vector2i] = {
	"right": Vector2i.RIGHT, "left": Vector2i.LEFT, "down": Vector2i.DOWN, "up": Vector2i.UP
}
## After this many bumps, a tile that was never walked on counts as a wall everywhere.
const PROOF := 3
## How many cells a search may stray outside the tiles, the start and the goal.
const MARGIN := 16
const MOST_CELLS := 20000
## What a cell with a thing in it adds, in steps. It may be a crate, which a step would push.
const OCCUPIED := 16.0

var walked: Dictionary[Vector2i, bool] = {}
## Cells that stopped the player, with the frame on which they did.
var bumped: Dictionary[Vector2i, int] = {}
## The cell that the last search got nearest to its goal in, and the colliders that it met.
var closest: Vector2i
var colliders: Dictionary[Vector2i, Object] = {}
## A step whose end was not seen, because it began a conversation, say: [from, to].
var unfinished: Array[Vector2i] = []

var _ground: PtGround
var _lattice: Transform2D
var _layers: Array[Node] = []
var _mask := 0
var _occupied: Dictionary[Vector2i, bool] = {}
## Bumps for each kind of tile, or -1 once one has been walked on.
var _tiles: Dictionary[String, int] = {}
var _kinds: Dictionary[Vector2i, String] = {}


func _init(gait: PtGait, ground: PtGround) -> void:
	var axes := [gait.right * gait.cell, gait.down * gait.cell, ground.body.at()]
	axes = axes.map(func(axis: Vector3) -> Vector2: return Vector2(axis.x, axis.z))
	_lattice = Transform2D(axes[0], axes[1], axes[2])


## Looks at the scene afresh.
func survey(ground: PtGround) -> void:
	_ground = ground
	var player := ground.body.node
	_layers.clear()
	_kinds.clear()
	if player is Node2D:
		for kind: String in ["TileMapLayer", "TileMap"]:
			_layers.append_array(player.get_viewport().find_children("*", kind, true, false))
	_mask = 0
	for feeler: Node in player.get_children():
		if feeler is RayCast2D or feeler is RayCast3D:
			_mask |= feeler.collision_mask if feeler.collide_with_bodies else 0
	# A change of scene or a cutscene may have put the player off the old lattice.
	var off := ground.body.at() - place_of(cell_of(ground.body.at()))
	if off.length() > _lattice.x.length() * 0.25:
		_lattice.origin += Vector2(off.x, off.z)
	_find_things()
	var here := cell_of(ground.body.at())
	if not unfinished.is_empty() and here == unfinished[0]:
		note_bump(unfinished[1])
	unfinished.clear()
	walked[here] = true


func cell_of(place: Vector3) -> Vector2i:
	# A point on the line between two cells belongs to the later one, as it does in a tile map.
	var exact := _lattice.affine_inverse() * Vector2(place.x, place.z)
	return Vector2i((exact + Vector2.ONE * 0.501).floor())


func place_of(cell: Vector2i) -> Vector3:
	var point := _lattice * Vector2(cell)
	return Vector3(point.x, _ground.body.at().y, point.y)


## What a cell's tiles are, as a key.
func kind_of(cell: Vector2i) -> String:
	if not _kinds.has(cell):
		var kind := ""
		var point := _lattice * Vector2(cell)
		for layer: Variant in _layers:
			if not is_instance_valid(layer) or layer.tile_set == null:
				continue
			var at: Vector2i = layer.local_to_map(layer.to_local(point))
			if layer is TileMapLayer:
				kind += "%d%s" % [layer.get_cell_source_id(at), layer.get_cell_atlas_coords(at)]
				continue
			for index: int in layer.get_layers_count():
				var source: int = layer.get_cell_source_id(index, at)
				kind += "%d%s" % [source, layer.get_cell_atlas_coords(index, at)]
		_kinds[cell] = kind
	return _kinds[cell]


func note_entered(cell: Vector2i, kind: String) -> void:
	walked[cell] = true
	bumped.erase(cell)
	_tiles[kind] = -1


func note_bump(cell: Vector2i) -> void:
	var kind := kind_of(cell)
	if not bumped.has(cell) and _tiles.get(kind, 0) >= 0 and not _layers.is_empty():
		_tiles[kind] = _tiles.get(kind, 0) + 1
	bumped[cell] = Engine.get_process_frames()


## Forgets bumps from before a frame, since gates open and people move. Returns whether it did.
func forget(before: int) -> bool:
	var stale := bumped.keys().filter(func(cell: Vector2i) -> bool: return bumped[cell] < before)
	for cell: Vector2i in stale:
		bumped.erase(cell)
	for kind: String in _tiles:
		if _tiles[kind] >= PROOF and not stale.is_empty():
			_tiles[kind] = PROOF - 1
	return not stale.is_empty()


## What it costs to step between two cells, or INF.
func cost(from: Vector2i, to: Vector2i) -> float:
	if bumped.has(to):
		return INF
	var start := place_of(from)
	var end := place_of(to)
	var body := _ground.body
	var trespass := 50.0 if _ground.trespasses(end, end + Vector3.UP * 0.001, 0.0) else 0.0
	trespass += OCCUPIED if _occupied.has(to) else 0.0
	if _ground.permit.is_valid():
		var ends := [start - body.offset, end - body.offset].map(PtPlaces.to_game.bind(body.view))
		return 1.0 + trespass if _ground.permit.call(ends) else INF
	if body.solid or _mask != 0:
		var collider := body.thing_at(end + Vector3.UP * body.height * 0.5, false, _mask)
		if collider != null:
			colliders[to] = collider
			return INF
	var bumps: int = _tiles.get(kind_of(to), 0)
	if walked.has(to) or bumps < 0:
		return 1.0 + trespass
	return INF if bumps >= PROOF else 1.5 + bumps * 20.0 + trespass


## The cells from [param start] to the first one for which [param left] gives 0, or [].
func find(start: Vector2i, left: Callable, toward: Vector2i) -> Array[Vector2i]:
	var bounds := _bounds(start, toward)
	var costs: Dictionary[Vector2i, float] = {start: 0.0}
	var parents: Dictionary[Vector2i, Vector2i] = {}
	# Each is (minus the estimate, order of entry, cell), so that the best is last.
	var open: Array[Vector4] = [Vector4(0, 0, start.x, start.y)]
	var least := INF
	_kinds.clear()
	colliders.clear()
	while not open.is_empty() and costs.size() < MOST_CELLS:
		var entry: Vector4 = open.pop_back()
		var cell := Vector2i(int(entry.z), int(entry.w))
		var remaining: float = left.call(cell)
		if remaining < least:
			least = remaining
			closest = cell
		if remaining <= 0.0:
			var cells: Array[Vector2i] = [cell]
			while parents.has(cells[0]):
				cells.push_front(parents[cells[0]])
			return cells
		for step: Vector2i in STEPS.values():
			var next := cell + step
			if not bounds.has_point(next) or costs.get(next, INF) <= costs[cell] + 1.0:
				continue
			var total := costs[cell] + cost(cell, next)
			if total < costs.get(next, INF):
				costs[next] = total
				parents[next] = cell
				var queued := Vector4(-total - left.call(next), costs.size(), next.x, next.y)
				open.insert(open.bsearch(queued), queued)
	return []


## Areas and bodies of about one cell's size.
func _find_things() -> void:
	var body := _ground.body
	var kind := "CollisionObject3D" if body.is_3d else "CollisionObject2D"
	var cell := maxf(_lattice.x.length(), _lattice.y.length())
	_occupied.clear()
	for thing: Node in body.node.get_viewport().find_children("*", kind, true, false):
		if not PtPlaces.are_related(thing, body.node) and thing.is_visible_in_tree():
			var zone := PtZone.new(body.view, thing)
			var is_level := zone.bounds.end.y > body.at().y or body.node is Node2D
			if is_level and not zone.is_empty() and zone.extent() < cell * 0.6:
				_occupied[cell_of(zone.bounds.get_center())] = true


func _bounds(start: Vector2i, toward: Vector2i) -> Rect2i:
	var bounds := Rect2i(start, Vector2i.ONE).expand(toward).grow(MARGIN)
	for layer: Variant in _layers:
		if is_instance_valid(layer) and layer.tile_set != null:
			var used: Rect2i = layer.get_used_rect()
			for corner: Vector2i in [used.position, used.end]:
				var point: Vector2 = layer.to_global(layer.map_to_local(corner))
				bounds = bounds.expand(cell_of(Vector3(point.x, 0.0, point.y)))
	return bounds
