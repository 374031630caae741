extends "story.gd"
## A 3D place with no floor of its own. The player starts at the origin and jumps 0.8 m.

const SPEED := 4.0
const GRAVITY := 20.0
const JUMP := 5.6


func _init() -> void:
	super()
	player = _shaped(CharacterBody3D.new(), "Player", CapsuleShape3D.new(), Vector3.UP * 1.01)
	var camera := Camera3D.new()
	camera.position = Vector3(0, 5, 8)
	camera.rotation_degrees.x = -30
	player.add_child(camera)


func _physics_process(delta: float) -> void:
	var flat := Input.get_vector("move_left", "move_right", "move_forward", "move_back") * SPEED
	player.velocity = Vector3(flat.x, player.velocity.y - GRAVITY * delta, flat.y)
	if player.is_on_floor() and Input.is_action_just_pressed("jump"):
		player.velocity.y = JUMP
	player.move_and_slide()


func add_block(title: String, box: AABB) -> StaticBody3D:
	var shape := BoxShape3D.new()
	shape.size = box.size
	return _shaped(StaticBody3D.new(), title, shape, box.get_center())


func add_trigger(title: String, place: Vector3, on_enter: Callable) -> Area3D:
	var trigger := _shaped(Area3D.new(), title, SphereShape3D.new(), place)
	trigger.body_entered.connect(
		func(body: Node) -> void:
			if body == player:
				on_enter.call_deferred()
	)
	return trigger


func _shaped(body: Node3D, title: String, shape: Shape3D, place: Vector3) -> Node3D:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	body.name = title
	body.position = place
	body.add_child(collider)
	add_child(body)
	return body
