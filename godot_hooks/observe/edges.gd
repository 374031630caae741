extends RefCounted
## Finds the openings in the border of a tiled room, which are often the exits of a doorless room.

const PtTargets := preload("targets.gd")
const PtWorld := preload("world.gd")

const SIDES: Dictionary[String, Vector2i] = {
	"left": Vector2i.LEFT, "right": Vector2i.RIGHT, "top": Vector2i.UP, "bottom": Vector2i.DOWN
}
const LEAST_TILES := 2
const MOST_OPENINGS := 12
const LARGEST_ROOM := 1200

var _world: PtWorld
var _targets: PtTargets
var _area: Variant = null
var _openings: Dictionary[String, Vector2] = {}
## Whether each area has gravity. It is cached so that an opening's position, its id, is stable.
var _gravity_by_area: Dictionary[String, bool] = {}


func _init(world: PtWorld, targets: PtTargets) -> void:
	_world = world
	_targets = targets


## Returns the tile layers that the player collides with.
static func solid_layers(player: Node) -> Array:
	var is_solid := func(layer: TileMapLayer) -> bool:
		var tiles := layer.tile_set
		if tiles == null or not (layer.enabled and layer.collision_enabled):
			return false
		var stops := func(index: int) -> bool:
			return tiles.get_physics_layer_collision_layer(index) & player.collision_mask != 0
		return range(tiles.get_physics_layers_count()).any(stops)
	var layers := player.get_tree().root.find_children("*", "TileMapLayer", true, false)
	return layers.filter(is_solid) if player is PhysicsBody2D else []


## Returns each opening as an exit to an unknown area, at a point just outside the room.
func things() -> Array[Dictionary]:
	if _area != _world.area() and _world.player != null:
		_area = _world.area()
		_openings = {}
		_find_openings(solid_layers(_world.player))
	var found: Array[Dictionary] = []
	for name: String in _openings:
		var exit := {"name": name, "kind": "edge", "to": "", "do": "goto", "discovered": true}
		found.append(exit.merged(_targets.describe(_openings[name])))
	return found


func _find_openings(layers: Array) -> void:
	var widest: TileMapLayer = null
	for layer: TileMapLayer in layers:
		if widest == null or layer.get_used_rect().get_area() > widest.get_used_rect().get_area():
			widest = layer
	if widest == null or widest.get_used_rect().size.length() > LARGEST_ROOM:
		return
	for side: String in SIDES:
		var border := _border(widest.get_used_rect(), SIDES[side])
		var run: Array[Vector2i] = []
		var has_wall := false
		for cell: Vector2i in border:
			if _is_free(widest.to_global(widest.map_to_local(cell))):
				run.append(cell)
				continue
			# An opening has a wall on both sides. Open sky and bare ground have none.
			if has_wall and run.size() >= LEAST_TILES and _openings.size() < MOST_OPENINGS:
				var at := run[-1] if SIDES[side].y == 0 and _has_gravity() else run[run.size() >> 1]
				var name := "opening %d at the %s" % [_openings.size() + 1, side]
				_openings[name] = widest.to_global(widest.map_to_local(at + SIDES[side]))
			has_wall = true
			run = []


func _border(room: Rect2i, outward: Vector2i) -> Array:
	var corner := room.position + (room.size - Vector2i.ONE) * outward.maxi(0)
	var along := Vector2i(absi(outward.y), absi(outward.x))
	var count := room.size.x if along.x == 1 else room.size.y
	return range(count).map(func(index: int) -> Vector2i: return corner + along * index)


func _is_free(place: Vector2) -> bool:
	var query := PhysicsPointQueryParameters2D.new()
	query.position = place
	query.collision_mask = _world.player.collision_mask
	query.exclude = [_world.player.get_rid()]
	return _world.player.get_world_2d().direct_space_state.intersect_point(query, 1).is_empty()


func _has_gravity() -> bool:
	var stands: bool = _world.player is CharacterBody2D and _world.player.is_on_floor()
	return _gravity_by_area.get_or_add(_area, stands or true in _gravity_by_area.values())
