@tool
extends MeshInstance3D
## A strip of bare earth laid over the grass.

const LIFT := Vector3(0.0, 0.03, 0.0)

## The middle of the road, from end to end.
@export var points := PackedVector3Array()
## Its width in metres.
@export var width := 3.0


func _ready() -> void:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLE_STRIP)
	surface.set_normal(Vector3.UP)
	for index in points.size():
		var along := points[mini(index + 1, points.size() - 1)] - points[maxi(index - 1, 0)]
		var side := along.cross(Vector3.UP).normalized() * width * (0.5 + 0.05 * sin(index * 2.3))
		surface.add_vertex(points[index] + side + LIFT)
		surface.add_vertex(points[index] - side + LIFT)
	mesh = surface.commit()


func _validate_property(property: Dictionary) -> void:
	if property["name"] == "mesh":
		property["usage"] = PROPERTY_USAGE_NONE
