extends "../kit/flat.gd"
## Gives its games a layer of solid tiles of 16 by 16, in place of the yard's walls.

var layer := TileMapLayer.new()


func _init() -> void:
	super()
	for wall: String in ["North", "South", "West", "East"]:
		get_node(wall).free()
	var source := TileSetAtlasSource.new()
	source.texture = PlaceholderTexture2D.new()
	source.texture.size = Vector2(16, 16)
	layer.tile_set = TileSet.new()
	layer.tile_set.add_physics_layer()
	layer.tile_set.add_source(source, 0)
	source.create_tile(Vector2i.ZERO)
	var square := [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	source.get_tile_data(Vector2i.ZERO, 0).add_collision_polygon(0)
	source.get_tile_data(Vector2i.ZERO, 0).set_collision_polygon_points(0, 0, square)
	add_child(layer)


func fill(cells: Rect2i, is_solid := true) -> void:
	for x: int in range(cells.position.x, cells.end.x):
		for y: int in range(cells.position.y, cells.end.y):
			layer.set_cell(Vector2i(x, y), 0 if is_solid else -1, Vector2i.ZERO)


func wall_in(size: Vector2i) -> void:
	for corner: Vector2i in [Vector2i.ZERO, size - Vector2i.ONE]:
		fill(Rect2i(0, corner.y, size.x, 1))
		fill(Rect2i(corner.x, 0, 1, size.y))
