extends "walk_part.gd"
## What is known of one area of a grid game. A cell is taken to be free until something shows
## otherwise: a collider, the adapter, a bump, or bumps on other cells with the same tile.

const PtZone := preload("zone.gd")

const STEPS: Dictionary[String, Vector2i] = {
	"right": Vector2i.RIGHT, "left": Vector2i.LEFT, "down": Vector2i.DOWN, "up": Vector2i.UP
}
## After this many bumps, a tile that was never walked on counts as a wall everywhere.
const WALL_BUMPS := 3
## How many cells a search may stray outside the tiles, the start and the goal.
const MARGIN := 16
const MOST_CELLS := 20000
## What a cell with a thing in it adds, in steps. It may be a crate, which a step would push.
const OCCUPIED := 16.0

var _walked: Dictionary[Vector2i, bool] = {}
## Cells that stopped the player, with the frame on which they did.
var _bumped: Dictionary[Vector2i, int] = {}
## The cell that the last search got nearest to its goal in, and the colliders that it met.
var _closest: Vector2i
var _colliders: Dictionary[Vector2i, Object] = {}
## A step whose end was not seen, because it began a conversation, say: [from, to].
var _unfinished: Array[Vector2i] = []
var _lattice: Transform2D
var _layers: Array[Node] = []
var _mask := 0
var _occupied: Dictionary[Vector2i, bool] = {}
## Bumps for each kind of tile, or -1 once one has been walked on.
var _tiles: Dictionary[String, int] = {}
var _kinds: Dictionary[Vector2i, String] = {}


func _init(maker: RefCounted) -> void:
	super(maker)
	var axes := [_gait.right * _gait.cell, _gait.down * _gait.cell, _body.at()]
	axes = axes.map(func(axis: Vector3) -> Vector2: return Vector2(axis.x, axis.z))
	_lattice = Transform2D(axes[0], axes[1], axes[2])


## Looks at the scene afresh.
func survey() -> void:
	_layers.clear()
	_kinds.clear()
	for kind: String in [] if _body.is_3d else ["TileMapLayer", "TileMap"]:
		_layers.append_array(_body.node.get_viewport().find_children("*", kind, true, false))
	_mask = 0
	for feeler: Node in _body.node.get_children():
		if feeler is RayCast2D or feeler is RayCast3D:
			_mask |= feeler.collision_mask if feeler.collide_with_bodies else 0
	# A change of scene or a cutscene may have put the player off the old lattice.
	var off := _body.at() - _place_of(_here())
	if off.length() > _lattice.x.length() * 0.25:
		_lattice.origin += Vector2(off.x, off.z)
	_find_things()
	if not _unfinished.is_empty() and _here() == _unfinished[0]:
		_note_bump(_unfinished[1])
	_unfinished.clear()
	_walked[_here()] = true


func _here() -> Vector2i:
	return _cell_of(_body.at())


func _cell_of(place: Vector3) -> Vector2i:
	# A point on the line between two cells belongs to the later one, as it does in a tile map.
	var exact := _lattice.affine_inverse() * Vector2(place.x, place.z)
	return Vector2i((exact + Vector2.ONE * 0.501).floor())


func _place_of(cell: Vector2i) -> Vector3:
	var point := _lattice * Vector2(cell)
	return Vector3(point.x, _body.at().y, point.y)


## What a cell's tiles are, as a key.
func _kind_of(cell: Vector2i) -> String:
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


func _note_entered(cell: Vector2i, kind: String) -> void:
	_walked[cell] = true
	_bumped.erase(cell)
	_tiles[kind] = -1


func _note_bump(cell: Vector2i) -> void:
	var kind := _kind_of(cell)
	if not _bumped.has(cell) and _tiles.get(kind, 0) >= 0 and not _layers.is_empty():
		_tiles[kind] = _tiles.get(kind, 0) + 1
	_bumped[cell] = PtGameTime.frame()


## Forgets bumps from before a frame, since gates open and people move. Returns whether it did.
func _forget(before: int) -> bool:
	var stale := _bumped.keys().filter(func(cell: Vector2i) -> bool: return _bumped[cell] < before)
	for cell: Vector2i in stale:
		_bumped.erase(cell)
	for kind: String in _tiles:
		if _tiles[kind] >= WALL_BUMPS and not stale.is_empty():
			_tiles[kind] = WALL_BUMPS - 1
	return not stale.is_empty()


## What it costs to step between two cells, or INF.
func _cost(from: Vector2i, to: Vector2i) -> float:
	if _bumped.has(to):
		return INF
	var end := _place_of(to)
	var trespass := 50.0 if _ground.trespasses(end, end + Vector3.UP * 0.001, 0.0) else 0.0
	trespass += OCCUPIED if _occupied.has(to) else 0.0
	if _ground.permit.is_valid():
		return 1.0 + trespass if _ground.permits(_place_of(from), end) else INF
	if _body.solid or _mask != 0:
		var collider := _body.thing_at(end + Vector3.UP * _body.height * 0.5, false, _mask)
		if collider != null:
			_colliders[to] = collider
			return INF
	var bumps: int = _tiles.get(_kind_of(to), 0)
	if _walked.has(to) or bumps < 0:
		return 1.0 + trespass
	return INF if bumps >= WALL_BUMPS else 1.5 + bumps * 20.0 + trespass


## The cells from the player's to the first one for which [param left] gives 0, or [].
func _search(left: Callable, toward: Vector2i) -> Array[Vector2i]:
	var start := _here()
	var bounds := _bounds(start, toward)
	var costs: Dictionary[Vector2i, float] = {start: 0.0}
	var parents: Dictionary[Vector2i, Vector2i] = {}
	# Each is (minus the estimate, order of entry, cell), so that the best is last.
	var open: Array[Vector4] = [Vector4(0, 0, start.x, start.y)]
	var least := INF
	_kinds.clear()
	_colliders.clear()
	while not open.is_empty() and costs.size() < MOST_CELLS:
		var entry: Vector4 = open.pop_back()
		var cell := Vector2i(int(entry.z), int(entry.w))
		var remaining: float = left.call(cell)
		if remaining < least:
			least = remaining
			_closest = cell
		if remaining <= 0.0:
			var cells: Array[Vector2i] = [cell]
			while parents.has(cells[0]):
				cells.push_front(parents[cells[0]])
			return cells
		for step: Vector2i in STEPS.values():
			var next := cell + step
			if not bounds.has_point(next) or costs.get(next, INF) <= costs[cell] + 1.0:
				continue
			var total := costs[cell] + _cost(cell, next)
			if total < costs.get(next, INF):
				costs[next] = total
				parents[next] = cell
				var queued := Vector4(-total - left.call(next), costs.size(), next.x, next.y)
				open.insert(open.bsearch(queued), queued)
	return []


## Areas and bodies of about one cell's size.
func _find_things() -> void:
	var cell := maxf(_lattice.x.length(), _lattice.y.length())
	_occupied.clear()
	for thing: Node in _body.find_all("CollisionObject"):
		if not PtPlaces.are_related(thing, _body.node) and thing.is_visible_in_tree():
			var zone := PtZone.new(_body.view, thing)
			var is_level := zone.bounds.end.y > _body.at().y or _body.node is Node2D
			if is_level and not zone.is_empty() and zone.extent() < cell * 0.6:
				_occupied[_cell_of(zone.bounds.get_center())] = true


func _bounds(start: Vector2i, toward: Vector2i) -> Rect2i:
	var bounds := Rect2i(start, Vector2i.ONE).expand(toward).grow(MARGIN)
	for layer: Variant in _layers:
		if is_instance_valid(layer) and layer.tile_set != null:
			var used: Rect2i = layer.get_used_rect()
			for corner: Vector2i in [used.position, used.end]:
				var point: Vector2 = layer.to_global(layer.map_to_local(corner))
				bounds = bounds.expand(_cell_of(Vector3(point.x, 0.0, point.y)))
	return bounds
