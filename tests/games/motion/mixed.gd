extends "mixed_level.gd"
## One game in many styles. Speeds are in cells a second, and a jump's height in cells.

var _camera: Node
var _clicked: Variant = null
var _facing := Vector2.DOWN
var _pending := Vector2.ZERO
var _busy := false
var _jump_held := false

@onready var _keys := preload("mixed_keys.gd").new(traits)
@onready var _speed := number("speed", 4.0) * cell
@onready var _velocity: Variant = point(0, 0)


func _ready() -> void:
	build()
	add_child(_keys)
	_camera = Camera3D.new() if has("3d") else Camera2D.new()
	player.add_child(_camera)
	if has("first_person"):
		_camera.position.y = cell * (0.7 if has("feet") else 0.25)
	elif has("3d"):
		_camera.rotation = Vector3(-1.1, number("yaw", 0.0), 0.0)
		_camera.position = _camera.basis.z * cell * 7.0


func _physics_process(delta: float) -> void:
	if has("step"):
		_step(_keys.direction())
	elif has("click"):
		var left: Variant = point(0, 0) if _clicked == null else _level(_clicked - player.position)
		_move((left / (_speed * delta)).limit_length(1.0), delta)
	else:
		_move(_in_world(_keys.direction()), delta)
	if has("solid") or has("marker") or has("bodiless"):
		var near: bool = _level(goal.position - player.position).length() < cell * 1.05
		won = won or (near and _keys.holds("interact"))
	else:
		won = won or goal.overlaps_body(player)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and has("first_person"):
		player.rotate_y(-event.relative.x * 0.002)
		_camera.rotate_x(-event.relative.y * 0.002)
	elif event is InputEventMouseButton and event.pressed and has("3d"):
		var ray: Vector3 = _camera.project_ray_normal(event.position)
		_clicked = Plane(Vector3.UP, 0.0).intersects_ray(_camera.global_position, ray)
	elif event is InputEventMouseButton and event.pressed:
		_clicked = player.get_global_mouse_position()


func _level(vector: Variant) -> Variant:
	return Vector3(vector.x, 0.0, vector.z) if has("3d") else vector


func _in_world(keys: Vector2) -> Variant:
	if has("3d"):
		return Vector3(keys.x, 0.0, keys.y).rotated(Vector3.UP, _camera.global_rotation.y)
	return Vector2(signf(keys.x), 0.0) if has("side") else keys


func _move(heading: Variant, delta: float) -> void:
	var wanted: Variant = heading * _speed
	if has("ease"):
		wanted = _velocity.lerp(wanted, delta * number("ease", 0.0))
	elif has("accelerate"):
		wanted = _velocity.move_toward(wanted, _speed * delta * number("accelerate", 0.0))
	_velocity = wanted
	if has("bodiless"):
		for axis: Variant in [point(1, 0) / cell, point(0, 1) / cell]:
			var to: Variant = player.position + wanted * axis * delta
			player.position = to if symbol_at(to) != "#" else player.position
	elif has("rigid"):
		player.apply_central_force((wanted - _level(player.linear_velocity)) * 8.0)
	else:
		if has("3d") or has("side"):
			wanted.y = _fall(delta)
		player.velocity = wanted
		player.move_and_slide()


func _fall(delta: float) -> float:
	var up := 1.0 if has("3d") else -1.0
	var gravity := number("gravity", 12.0 if has("3d") else 30.0) * cell
	var rise: float = player.velocity.y * up - gravity * delta
	if _keys.holds("jump") and not _jump_held and player.is_on_floor():
		rise = sqrt(2.0 * gravity * number("jump", 0.0) * cell)
	elif has("cut") and _jump_held and not _keys.holds("jump") and rise > 0.0:
		rise *= 0.4
	_jump_held = _keys.holds("jump")
	return rise * up


## With "turns", a short press only turns the player. With "release", it steps as the key goes up.
func _step(held: Vector2) -> void:
	var keys := held
	if has("release"):
		keys = _pending if held == Vector2.ZERO else Vector2.ZERO
		_pending = held
	if _busy or keys == Vector2.ZERO:
		return
	var to: Variant = player.position + point(keys.x, keys.y)
	var symbol := symbol_at(to)
	_busy = true
	if has("turns") and keys != _facing:
		_facing = keys
		await get_tree().create_timer(0.12).timeout
	elif symbol != "#" and (symbol != "G" or not has("solid")):
		if has("snap"):
			player.position = to
		await create_tween().tween_property(player, "position", to, cell / _speed).finished
	_busy = false
