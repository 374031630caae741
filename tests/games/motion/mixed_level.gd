extends Node
## Builds a level from rows of text, in the way that the traits in MOTION_PLAYER ask for.
##
## "#" is a wall, "P" the player and "G" the goal. Seen from the side, "-" is a one-way shelf and
## "^" spikes. In 3D, a digit is a block so many quarter cells high, and " " has no floor.

var traits := {}
var rows := OS.get_environment("MOTION_LEVEL").split("/")
var cell: float
var player: Node
var goal: Node
var won := false
var hurt := false
var start: Variant

var _tiles: Node


func _init() -> void:
	name = "Game"
	for word: String in OS.get_environment("MOTION_PLAYER").split(" "):
		traits[word.get_slice("=", 0)] = word.get_slice("=", 1)
	cell = number("cell", 2.0 if has("3d") else 32.0)
	Engine.physics_ticks_per_second = int(number("hz", 60.0))


func has(word: String) -> bool:
	return traits.has(word)


func number(word: String, otherwise: float) -> float:
	return float(traits.get(word, otherwise))


func point(x: float, y: float, up := 0.0) -> Variant:
	if has("3d"):
		return Vector3(x, up, y) * cell
	return Vector2(x, y) * cell


func symbol_at(place: Variant) -> String:
	var at := Vector2i(Vector2(place.x, place.z if has("3d") else place.y) / cell)
	return rows[clampi(at.y, 0, rows.size() - 1)].substr(at.x, 1)


func build() -> void:
	for y: int in rows.size():
		for x: int in rows[y].length():
			var symbol := rows[y][x]
			if has("3d") and symbol != " ":
				_wall(x, y, -1.0, 0.0)
			if symbol == "#" or symbol.is_valid_int():
				_wall(x, y, 0.0, 1.0 if symbol == "#" else int(symbol) / 4.0)
			elif symbol == "P":
				_add_player(point(x + 0.5, y + 0.5))
			elif symbol == "G":
				_add_goal(point(x + 0.5, y + 0.5, number("raised", 0.0)))
			elif symbol == "-":
				var shelf := _add("StaticBody", "Shelf", point(x + 0.5, y + 0.1), point(1, 0.2))
				shelf.get_child(0).one_way_collision = true
			elif symbol == "^":
				var title := "Thing" if has("nameless") else "Spikes"
				var spikes := _add("Area", title, point(x + 0.5, y + 0.8), point(0.9, 0.4))
				spikes.body_entered.connect(_on_spikes_entered)
	start = player.position


func _on_spikes_entered(body: Node) -> void:
	if body == player:
		hurt = not has("nameless")
		player.position = start


func _add(kind: String, title: String, at: Variant, size: Variant = null) -> Node:
	var suffix := "3D" if has("3d") else "2D"
	var node: Node = ClassDB.instantiate(kind + suffix)
	node.name = title
	node.position = at
	if size != null:
		var collider: Node = ClassDB.instantiate("CollisionShape" + suffix)
		collider.shape = size if size is Resource else _box(size)
		node.add_child(collider)
	add_child(node, true)
	return node


func _box(size: Variant) -> Resource:
	var box: Resource = BoxShape3D.new() if has("3d") else RectangleShape2D.new()
	box.size = size
	return box


func _round(radius: float, height: float) -> Resource:
	var kind := "Cylinder" if has("3d") and has("cylinder") else "Capsule"
	var shape: Resource = ClassDB.instantiate(kind + ("Shape3D" if has("3d") else "Shape2D"))
	shape.radius = radius
	shape.height = height
	return shape


func _add_player(at: Variant) -> void:
	if has("bodiless"):
		player = _add("Node", "Player", at)
		return
	var width := number("width", 0.5)
	var height := width * (1.8 if has("3d") or has("side") or has("tall") else 1.0)
	var shape := _round(width * cell / 2.0, height * cell)
	if has("box"):
		shape = _box(point(width, width if has("3d") else height, height))
	player = _add("RigidBody" if has("rigid") else "CharacterBody", "Player", at, shape)
	var up: Variant = point(0, 0, height / 2.0) if has("3d") else point(0, -height / 2.0)
	if has("feet"):
		player.get_child(0).position = up
	elif has("3d"):
		player.position += up
	if has("rigid"):
		player.lock_rotation = true
		player.can_sleep = false
		player.gravity_scale = float(has("3d"))


func _add_goal(at: Variant) -> void:
	if has("marker") or has("bodiless"):
		goal = _add("Node", "Goal", at)
		return
	goal = _add("StaticBody" if has("solid") else "Area", "Goal", at, point(0.5, 0.5, 0.5))
	if has("3d"):
		goal.get_child(0).position.y = cell * 0.25


func _wall(x: int, y: int, bottom: float, top: float) -> void:
	var middle: Variant = point(x + 0.5, y + 0.5, (bottom + top) / 2.0)
	var size: Variant = point(1, 1, top - bottom)
	if has("bodiless"):
		return
	if has("tiles") and top - bottom == 1.0:
		_tiles = _tiles if _tiles != null else (_grid_map() if has("3d") else _tile_map())
		if has("3d"):
			_tiles.set_cell_item(Vector3i(x, int(bottom), y), 0)
		else:
			_tiles.set_cell(Vector2i(x, y), 0, Vector2i.ZERO)
	elif has("csg"):
		var box := _add("CSGBox", "Wall", middle)
		box.size = size
		box.use_collision = true
	else:
		_add("StaticBody", "Wall", middle, size)


func _tile_map() -> TileMapLayer:
	var layer := _add_tiles(TileMapLayer.new())
	var atlas := TileSetAtlasSource.new()
	var size := Vector2i.ONE * int(cell)
	atlas.texture = ImageTexture.create_from_image(Image.create(size.x, size.y, false, 0))
	atlas.texture_region_size = size
	atlas.create_tile(Vector2i.ZERO)
	layer.tile_set = TileSet.new()
	layer.tile_set.tile_size = size
	layer.tile_set.add_physics_layer()
	layer.tile_set.add_source(atlas, 0)
	var tile := atlas.get_tile_data(Vector2i.ZERO, 0)
	var corners := [point(-0.5, -0.5), point(0.5, -0.5), point(0.5, 0.5), point(-0.5, 0.5)]
	tile.add_collision_polygon(0)
	tile.set_collision_polygon_points(0, 0, corners)
	return layer


func _grid_map() -> GridMap:
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [_box(Vector3.ONE * cell), Transform3D.IDENTITY])
	var grid := _add_tiles(GridMap.new())
	grid.mesh_library = library
	grid.cell_size = Vector3.ONE * cell
	return grid


func _add_tiles(tiles: Node) -> Node:
	tiles.name = "Tiles"
	add_child(tiles)
	return tiles
