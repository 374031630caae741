extends "stage.gd"
## In 3D. A "jumper" rises about 1.2 metres; the others can't jump.

const SPEED := 4.0
const GRAVITY := 20.0
const JUMP := 7.0

var _camera := Camera3D.new()
var _clicked: Variant = null


func _physics_process(delta: float) -> void:
	var body := player as CharacterBody3D
	var keys := Input.get_vector("move_left", "move_right", "move_forward", "move_back")
	var wanted := Vector3(keys.x, 0.0, keys.y)
	match style:
		"tank":
			body.rotate_y(-keys.x * 3.0 * delta)
			wanted = body.basis.z * keys.y
		"click":
			wanted = (
				Vector3.ZERO if _clicked == null else (_clicked - body.position) * Vector3(1, 0, 1)
			)
			wanted = wanted.normalized() if wanted.length() > 0.1 else Vector3.ZERO
		"world":
			_camera.rotation.y += delta * 0.5 if body.position.length() > 3.0 else 0.0
		_:
			wanted = wanted.rotated(Vector3.UP, _camera.global_rotation.y)
	if style == "orbit":
		_camera.rotation.y += delta * 0.5
	var fall := body.velocity.y - GRAVITY * delta
	if style == "jumper" and body.is_on_floor() and Input.is_action_just_pressed("jump"):
		fall = JUMP
	var grip: float = {"jumper": delta * 12.0, "leash": delta * 4.0}.get(style, 1.0)
	body.velocity = body.velocity.lerp(wanted * SPEED, grip)
	body.velocity.y = fall
	if style == "climber" and body.is_on_wall() and not body.test_move(_raised(), wanted * 0.2):
		body.position += Vector3.UP * 0.36 + wanted * 0.2
	body.move_and_slide()
	if style == "leash":
		_drag_camera()
	elif style != "first_person":
		_camera.position = body.position + _camera.basis.z * 12.0


func _unhandled_input(event: InputEvent) -> void:
	if style == "first_person" and event is InputEventMouseMotion:
		player.rotate_y(-event.relative.x * 0.003)
		_camera.rotate_x(-event.relative.y * 0.003)
	elif event is InputEventMouseButton and event.pressed:
		var ray := _camera.project_ray_normal(event.position)
		_clicked = Plane(Vector3.UP, 0.0).intersects_ray(_camera.global_position, ray)


## The name of what is in the middle of the view.
func sighted() -> String:
	var eye := _camera.global_position
	var query := PhysicsRayQueryParameters3D.create(eye, eye - _camera.global_basis.z * 3.0)
	var hit := _camera.get_world_3d().direct_space_state.intersect_ray(query)
	return "" if hit.is_empty() else str(hit.collider.name)


## It stays put until the player is far off, so it swings right round when the player passes under.
func _drag_camera() -> void:
	var slack: Vector3 = (_camera.position - player.position) * Vector3(1, 0, 1)
	var above: Vector3 = player.position + slack.limit_length(3.0) + Vector3.UP * 4.0
	_camera.look_at_from_position(above, player.position + Vector3.FORWARD * 0.001)


func _raised() -> Transform3D:
	return player.transform.translated(Vector3.UP * 0.36)


func _begin(start: Vector3, end: Vector3, with_floor := true) -> void:
	player = place(CharacterBody3D.new(), "Player", start + Vector3.UP * 1.05, 0.4)
	goal(end + Vector3.UP * 0.5)
	if style == "stilts":
		var leg := CollisionShape3D.new()
		leg.shape = SeparationRayShape3D.new()
		leg.shape.length = 1.0
		leg.rotation.x = PI / 2.0
		player.get_child(0).shape.height = 1.2
		player.add_child(leg)
	if style == "first_person":
		_camera.position.y = 0.6
		player.add_child(_camera)
	else:
		_camera.rotation = Vector3(-0.8, 0.0 if style == "world" else 0.7, 0.0)
		_camera.position = start + Vector3(0.0, 4.0, 0.8)
		add_child(_camera)
	if with_floor:
		block(Vector3(-12, -1, -12), Vector3(12, 0, 12), "Floor")


## A ramp that rises toward +x from this point.
func _ramp(foot: Vector3, degrees: float, rise: float) -> void:
	var angle := deg_to_rad(degrees)
	var length := rise / sin(angle)
	var turn := Basis(Vector3.BACK, angle)
	var middle := foot + turn * Vector3(length / 2.0, -0.1, 0.0)
	place(StaticBody3D.new(), "Ramp", middle, Vector3(length, 0.2, 2.0)).basis = turn


func _level_cup() -> void:
	_begin(Vector3.ZERO, Vector3(8, 0, 0))
	block(Vector3(2, 0, -4), Vector3(2.3, 3, 4))
	block(Vector3(-3, 0, -4), Vector3(2, 3, -3.7))
	block(Vector3(-3, 0, 3.7), Vector3(2, 3, 4))


func _level_gap() -> void:
	_begin(Vector3.ZERO, Vector3(8, 0, 0))
	block(Vector3(3, 0, -12), Vector3(4, 3, 5.13))
	block(Vector3(3, 0, 6.05), Vector3(4, 3, 12))


## The same, with walls of hundreds of triangles.
func _level_carved() -> void:
	_level_gap()
	for wall: Node in find_children("Wall*", "", false, false):
		var mesh := BoxMesh.new()
		mesh.size = wall.get_child(0).shape.size
		mesh.subdivide_height = 8
		mesh.subdivide_depth = 24
		wall.get_child(0).shape = mesh.create_trimesh_shape()


## The player is walled in by a GridMap, whose parent has a script.
func _level_tiled() -> void:
	_begin(Vector3(1, 0, 1), Vector3(8, 0, 1))
	var map := GridMap.new()
	var cube := BoxShape3D.new()
	cube.size = map.cell_size
	map.name = "Map"
	map.mesh_library = MeshLibrary.new()
	map.mesh_library.create_item(0)
	map.mesh_library.set_item_shapes(0, [cube, Transform3D.IDENTITY])
	for along: int in range(-2, 3):
		for side: int in [-2, 2]:
			map.set_cell_item(Vector3i(along, 0, side), 0)
			map.set_cell_item(Vector3i(side, 0, along), 0)
	var script := GDScript.new()
	script.source_code = "extends Node3D"
	script.reload()
	var holder: Node = script.new()
	holder.name = "Stage"
	holder.add_child(map)
	add_child(holder)


func _level_upstairs() -> void:
	_begin(Vector3(4, 0, 0), Vector3(4, 3, 0))
	block(Vector3(2, 2.8, -3), Vector3(8, 3, 7), "Upstairs")
	_ramp(Vector3(2.0 - 3.0 / tan(deg_to_rad(30.0)), 0, 6), 30.0, 3.0)


func _level_downstairs() -> void:
	_level_upstairs()
	player.position.y += 3.0
	get_node("Goal").position = Vector3(10, 0.5, 0)
	trigger("BelowEdge", Vector3(8.7, 2.2, 2), Vector3(1, 0.2, 12), "hurt")


func _level_drop() -> void:
	_begin(Vector3(0, 3, 0), Vector3(8, 0, 0))
	block(Vector3(-3, 0, -3), Vector3(3, 3, 3), "Terrace")


func _level_steep() -> void:
	_begin(Vector3(-4, 0, 0), Vector3(5, 3, 0))
	block(Vector3(2, 0, -3), Vector3(8, 3, 3), "Terrace")
	_ramp(Vector3(2.0 - 3.0 / tan(deg_to_rad(50.0)), 0, 0), 50.0, 3.0)


func _level_step() -> void:
	_begin(Vector3(-4, 0, 0), Vector3(6, 0.6, 0))
	block(Vector3(0, 0, -5), Vector3(9, 0.3, 5), "Step")
	block(Vector3(3, 0, -3), Vector3(8, 0.6, 3), "Step")


## A loft over the start, whose stairs are far from the goal.
func _level_stairs() -> void:
	_loft()
	for index: int in 12:
		var near := 0.8 - index * 0.4
		block(Vector3(8, 0, near - 0.4), Vector3(10, (index + 1) * 0.25, near), "Step")


func _level_lift() -> void:
	_loft()
	var lift := place(AnimatableBody3D.new(), "Lift", Vector3(8, -0.1, -2.5), Vector3(3, 0.2, 3))
	var tween := create_tween().set_loops().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	for height: float in [2.9, -0.1]:
		tween.tween_interval(4.0)
		tween.tween_property(lift, "position:y", height, 3.0)


func _loft() -> void:
	_begin(Vector3(0, 0, 4), Vector3(-6, 3, -8))
	block(Vector3(-12, 2.8, -12), Vector3(12, 3, -4), "Loft")


func _level_bridge() -> void:
	_begin(Vector3(-6, 0, -4), Vector3(6, 0, -4), false)
	block(Vector3(-9, -1, -6), Vector3(-3, 0, 6))
	block(Vector3(3, -1, -6), Vector3(9, 0, 6))
	block(Vector3(-3, -1, 3), Vector3(3, 0, 4.2), "Bridge")


func _level_islands() -> void:
	_begin(Vector3.ZERO, Vector3(7, 3.6, -4), false)
	block(Vector3(-1, -1, -1), Vector3(1, 0, 1))
	block(Vector3(2.5, -1, -1), Vector3(4.5, 0.5, 1))
	block(Vector3(3, 0, -4.5), Vector3(5, 1.2, -2.5))
	block(Vector3(6.2, 0, -5), Vector3(8.2, 1.4, -3))


func _level_void() -> void:
	_begin(Vector3(20, 0, 0), Vector3.ZERO)


func _level_shelf() -> void:
	_begin(Vector3.ZERO, Vector3(8, 0, 0))
	block(Vector3(-2, 0, -5.2), Vector3(2, 4, -5))
	block(Vector3(-1, 2.1, -5), Vector3(1, 2.15, -4.4), "Shelf")
	block(Vector3(-0.15, 2.15, -4.8), Vector3(0.15, 2.5, -4.5), "Lever")


func _level_lever() -> void:
	_level_cup()
	block(Vector3(6, 0.2, 5), Vector3(6.3, 0.5, 5.3), "Lever")
