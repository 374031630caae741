@tool
extends MeshInstance3D
## Shapes the land: a flat floor, the river bed, the upland with its slope, and mountains.
##
## Only the picture is made here. The player walks on a few simple shapes that match it.

const CELL := 2.5
const EXTENT := Rect2(-135.0, -225.0, 270.0, 370.0)
const FLOOR := Rect2(-100.0, -190.0, 200.0, 300.0)
const UPLAND_HEIGHT := 8.0
const CLIFF_Z := -125.0
const SLOPE := Rect2(55.0, -125.0, 10.0, 30.0)
const DARK_GRASS := Color("5d9645")
const LIGHT_GRASS := Color("8dba55")
const SAND := Color("cfbd8a")
const SNOW := Color("eef2f5")

static var _shared: ArrayMesh

var _noise := FastNoiseLite.new()


func _ready() -> void:
	if not _shared:
		_noise.frequency = 0.02
		_noise.fractal_octaves = 2
		_shared = _build()
	mesh = _shared


func _validate_property(property: Dictionary) -> void:
	if property["name"] == "mesh":
		property["usage"] = PROPERTY_USAGE_NONE


func _build() -> ArrayMesh:
	var columns := int(EXTENT.size.x / CELL) + 1
	var rows := int(EXTENT.size.y / CELL) + 1
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	surface.set_normal(Vector3.UP)
	for row in rows:
		for column in columns:
			var point := EXTENT.position + Vector2(column, row) * CELL
			var variation := _noise.get_noise_2dv(point)
			var height := _get_height(point, variation)
			var grain := fposmod(variation * 97.0, 0.14)
			var color := DARK_GRASS.lerp(LIGHT_GRASS, 0.45 + variation * 0.8 + grain)
			surface.set_color(SAND if height < -0.05 else SNOW if height > 36.0 else color)
			surface.add_vertex(Vector3(point.x, height, point.y))
			if row > 0 and column > 0:
				var last := row * columns + column
				var above := last - columns
				for index: int in [above - 1, above, last, above - 1, last, last - 1]:
					surface.add_index(index)
	return surface.commit()


func _get_height(point: Vector2, variation: float) -> float:
	var height := 0.0
	if point.y <= CLIFF_Z:
		height = UPLAND_HEIGHT
	elif point.x >= SLOPE.position.x and point.x <= SLOPE.end.x and point.y < SLOPE.end.y:
		height = UPLAND_HEIGHT * (SLOPE.end.y - point.y) / SLOPE.size.y
	var from_river := absf(point.y + 50.0 - 5.0 * cos(point.x / 22.0))
	height -= 1.8 * (1.0 - smoothstep(2.5, 6.0, from_river))
	var outside := point.distance_to(point.clamp(FLOOR.position, FLOOR.end))
	return height + minf(outside, 32.0) * (0.62 + variation * 0.6) * smoothstep(4.0, 30.0, from_river)
