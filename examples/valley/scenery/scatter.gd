@tool
extends Node3D
## Repeats its child meshes at many spots, one draw call for each child.

## The golden ratio spreads sizes and turns evenly without randomness.
const GOLDEN := 0.618034

## Where the copies stand.
@export var spots := PackedVector3Array()
## The smallest and largest scale.
@export var sizes := Vector2(0.8, 1.3)
## A collider for each copy, if they are solid.
@export var shape: Shape3D


func _ready() -> void:
	var placements: Array[Transform3D] = []
	for index in spots.size():
		var size := lerpf(sizes.x, sizes.y, fmod(index * GOLDEN, 1.0))
		placements.append(Transform3D(Basis(Vector3.UP, index) * size, spots[index]))
	for part: MeshInstance3D in get_children():
		_repeat(part, placements)
	if shape:
		_add_colliders()


func _repeat(part: MeshInstance3D, placements: Array[Transform3D]) -> void:
	var copies := MultiMesh.new()
	copies.transform_format = MultiMesh.TRANSFORM_3D
	copies.use_colors = true
	copies.mesh = part.mesh
	copies.instance_count = placements.size()
	for index in placements.size():
		copies.set_instance_transform(index, placements[index] * part.transform)
		copies.set_instance_color(index, Color.WHITE.darkened(index % 5 * 0.04))
	var instance := MultiMeshInstance3D.new()
	instance.multimesh = copies
	instance.material_override = part.material_override
	instance.cast_shadow = part.cast_shadow
	add_child(instance)
	part.hide()


func _add_colliders() -> void:
	var body := StaticBody3D.new()
	body.name = "Body"
	for spot in spots:
		var holder := body.create_shape_owner(body)
		body.shape_owner_set_transform(holder, Transform3D(Basis.IDENTITY, spot))
		body.shape_owner_add_shape(holder, shape)
	add_child(body)
