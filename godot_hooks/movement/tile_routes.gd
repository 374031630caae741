extends RefCounted
## A route across a large tile map seen from above, by the engine's own grid search.
##
## It reads which tiles are solid, and knows nothing of other bodies. So it is only a suggestion,
## which is dropped if it fails in play.

const PtEdges := preload("../observe/edges.gd")
const PtGoal := preload("goal.gd")
const PtGround := preload("ground.gd")
const PtPlaces := preload("../core/places.gd")
const PtRoute := preload("route.gd")

## On a smaller map, the usual search does not run out.
const LEAST_TILES := 10000
## A tile beside a wall costs this many, so a wide body keeps clear where it can.
const TIGHT := 6.0
## Legs are kept this short, in tiles, so that each can be pulled taut.
const LONGEST_LEG := 12


## Null if there is no such map, or no way on it.
static func find(ground: PtGround, from: Vector3, goal: PtGoal) -> PtRoute:
	var view := ground.body.view
	var layers := PtEdges.solid_layers(ground.body.node) if view == PtPlaces.PtView.TOP_DOWN else []
	layers = layers.filter(_is_large_and_square)
	if layers.is_empty():
		return null
	var map: TileMapLayer = layers[0]
	var ends := [from, goal.aim(from)].map(
		func(it: Vector3) -> Vector2i: return map.local_to_map(map.to_local(Vector2(it.x, it.z)))
	)
	var grid := AStarGrid2D.new()
	grid.region = map.get_used_rect().expand(ends[0]).expand(ends[1]).grow(2)
	grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	grid.update()
	var margin := ceili(ground.body.girth / (map.tile_set.tile_size.x * map.global_scale.x))
	for layer: TileMapLayer in layers:
		for own: Vector2i in _solid_cells(layer):
			var cell := map.local_to_map(map.to_local(layer.to_global(layer.map_to_local(own))))
			grid.fill_weight_scale_region(Rect2i(cell, Vector2i.ONE).grow(margin), TIGHT)
			grid.fill_solid_region(Rect2i(cell, Vector2i.ONE), not cell in ends)
	var cells := grid.get_id_path(ends[0], ends[1])
	var route := PtRoute.new(from)
	for index: int in range(1, cells.size() - 1):
		var turns := cells[index + 1] - cells[index] != cells[index] - cells[index - 1]
		if turns or index % LONGEST_LEG == 0:
			route.add(PtPlaces.to_space(map.to_global(map.map_to_local(cells[index])), view))
	route.add(goal.aim(from))
	route.straighten(ground)
	route.complete = true
	return route if cells else null


static func _is_large_and_square(layer: TileMapLayer) -> bool:
	var is_square := layer.tile_set.tile_shape == TileSet.TILE_SHAPE_SQUARE
	return is_square and layer.get_used_rect().get_area() >= LEAST_TILES


static func _solid_cells(layer: TileMapLayer) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	var tiles := layer.tile_set
	for place: int in tiles.get_source_count():
		var source := tiles.get_source(tiles.get_source_id(place)) as TileSetAtlasSource
		for index: int in source.get_tiles_count() if source != null else 0:
			var data := source.get_tile_data(source.get_tile_id(index), 0)
			if range(tiles.get_physics_layers_count()).any(data.get_collision_polygons_count):
				var id := tiles.get_source_id(place)
				cells.append_array(layer.get_used_cells_by_id(id, source.get_tile_id(index)))
	return cells
