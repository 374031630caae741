extends "stage.gd"
## Seen from above, with free movement.

const SPEED := 120.0

var _clicked: Variant = null
var _patrol: Node2D
var _frame := 0
var _leap_ends := 0


func _physics_process(delta: float) -> void:
	_frame += 1
	if _patrol != null:
		_patrol.position.y = 180.0 + 70.0 * clampf(sin(_frame / 90.0 - 1.0) * 2.0, 0.0, 1.0)
	var wanted := _direction() * SPEED
	if style == "ice":
		wanted = player.velocity.lerp(wanted * 1.5, delta * 3.0)
	if style == "leaper":
		if Input.is_action_just_pressed("jump") and _frame > _leap_ends + 40:
			_leap_ends = _frame + 24
		player.collision_mask = 1 if _frame < _leap_ends else 3
		wanted *= 2.0 if _frame < _leap_ends else 1.0
	player.velocity = wanted
	var before: Vector2 = player.position
	if style != "frozen":
		player.move_and_slide()
	if style == "fenced" and Rect2(190, 120, 20, 120).has_point(player.position):
		player.position = before
	if style == "clamped":
		player.position = player.position.clamp(Vector2(50, 50), Vector2(350, 300))


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed and event.button_index == MOUSE_BUTTON_LEFT:
		_clicked = player.get_global_mouse_position()


func _direction() -> Vector2:
	var keys := Input.get_vector("move_left", "move_right", "move_up", "move_down")
	match style:
		"four_way":
			keys = Vector2(signf(keys.x), 0.0) if keys.x != 0.0 else keys
		"isometric":
			keys = Vector2(keys.x - keys.y, (keys.x + keys.y) / 2.0).normalized()
		"arrows":
			keys.x = float(Input.is_key_pressed(KEY_RIGHT)) - float(Input.is_key_pressed(KEY_LEFT))
			keys.y = float(Input.is_key_pressed(KEY_DOWN)) - float(Input.is_key_pressed(KEY_UP))
		"click":
			var far: bool = _clicked != null and player.position.distance_to(_clicked) > 2.0
			keys = player.position.direction_to(_clicked) if far else Vector2.ZERO
	return keys


func _room(start: Vector2, end: Vector2) -> void:
	var size: Variant = Vector2(20, 20) if style in ["box", "four_way"] else 10.0
	player = place(CharacterBody2D.new(), "Player", start, size)
	goal(end)
	block(Vector2(-20, -20), Vector2(660, 0))
	block(Vector2(-20, 360), Vector2(660, 380))
	block(Vector2(-20, 0), Vector2(0, 360))
	block(Vector2(640, 0), Vector2(660, 360))


## A wall across the room, open between two heights.
func _divide(top: float, bottom: float) -> void:
	block(Vector2(300, 0), Vector2(330, top))
	block(Vector2(300, bottom), Vector2(330, 360))


func _level_open() -> void:
	_room(Vector2(100, 180), Vector2(500, 180))


func _level_corner() -> void:
	_room(Vector2(10.1, 349.9), Vector2(500, 100))


func _level_cup() -> void:
	_room(Vector2(260, 180), Vector2(500, 180))
	block(Vector2(300, 80), Vector2(310, 280))
	block(Vector2(180, 80), Vector2(300, 90))
	block(Vector2(180, 270), Vector2(300, 280))


func _level_gap() -> void:
	_room(Vector2(100, 300), Vector2(500, 300))
	_divide(97.0, 120.0)


func _level_maze() -> void:
	_room(Vector2(30, 30), Vector2(610, 330))
	for column: int in 7:
		var top := 0.0 if column % 2 == 0 else 40.0
		block(Vector2(70 + column * 80, top), Vector2(74 + column * 80, top + 320))


func _level_prop() -> void:
	_room(Vector2(100, 300), Vector2(500, 300))
	_divide(70.0, 130.0)
	block(Vector2(300, 84), Vector2(330, 116), "Crate")


## As when a room is left and loaded again.
func _level_rebuilt() -> void:
	_level_open()
	_divide(150.0, 210.0)
	block(Vector2(300, 150), Vector2(330, 210), "Crate")
	await get_tree().create_timer(15.0).timeout
	for wall: Node in find_children("*", "StaticBody2D", false, false):
		var copy := wall.duplicate()
		wall.free()
		add_child(copy)


func _level_portcullis() -> void:
	_level_open()
	_divide(150.0, 210.0)
	var gate := block(Vector2(300, 150), Vector2(330, 210), "Gate")
	get_tree().create_timer(10.0).timeout.connect(gate.get_child(0).set_disabled.bind(true))


func _level_patrol() -> void:
	_room(Vector2(220, 180), Vector2(500, 180))
	_divide(160.0, 200.0)
	_patrol = place(CharacterBody2D.new(), "Guard", Vector2(287, 180), 12.0)


func _level_hazard() -> void:
	_level_open()
	trigger("Spikes", Vector2(300, 180), Vector2(60, 200), "hurt")


## Spikes that cross the straight way just as the player would pass.
func _level_roller() -> void:
	_level_open()
	_roll(trigger("Spikes", Vector2(300, 60), Vector2(40, 40), "hurt"), 300.0, 4.6)


## The same, in the only way through.
func _level_chopper() -> void:
	_level_open()
	_divide(150.0, 210.0)
	_roll(trigger("Spikes", Vector2(315, 60), Vector2(30, 50), "hurt"), 300.0, 4.6)


func _roll(spikes: Node2D, to: float, seconds: float) -> void:
	var tween := create_tween().set_loops().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	for end: float in [to, spikes.position.y]:
		tween.tween_property(spikes, "position:y", end, seconds)


func _level_river() -> void:
	_level_open()
	block(Vector2(290, 0), Vector2(340, 360), "Water").collision_layer = 2


func _level_crate() -> void:
	_level_open()
	var crate := place(RigidBody2D.new(), "Crate", Vector2(300, 180), Vector2(32, 32))
	crate.gravity_scale = 0.0
	crate.contact_monitor = true
	crate.max_contacts_reported = 1
	crate.body_entered.connect(func(_body: Node) -> void: hurt = true)


## The goal is the third nearest as the crow flies. One coin is walled in, and one is far round.
func _level_coins() -> void:
	_room(Vector2(260, 180), Vector2(120, 180))
	block(Vector2(300, 30), Vector2(310, 360))
	block(Vector2(220, 240), Vector2(300, 250))
	block(Vector2(220, 250), Vector2(230, 360))
	for at: Vector2 in [Vector2(340, 180), Vector2(265, 280)]:
		trigger("Coin", at, Vector2.ONE * 16.0, "hurt")


## A click on the chest sends the player straight at it, and opens it from near by.
func _level_chest() -> void:
	_level_cup()
	get_node("Goal").free()
	var chest := place(Area2D.new(), "Chest", Vector2(500, 180), Vector2(24, 24))
	chest.input_event.connect(
		func(_viewport: Node, event: InputEvent, _shape: int) -> void:
			won = won or (event.is_pressed() and player.position.distance_to(chest.position) < 60.0)
	)


func _level_buried() -> void:
	_level_open()
	block(Vector2(0, 0), Vector2(300, 360), "Rock")


func _level_runaway() -> void:
	_level_open()
	create_tween().tween_property(get_node("Goal"), "position", Vector2(400, 30), 3.0)


func _level_vanishing() -> void:
	_level_open()
	get_tree().create_timer(1.0).timeout.connect(get_node("Goal").queue_free)


func _level_sliding_door() -> void:
	_level_open()
	_divide(150.0, 210.0)
	var door := block(Vector2(300, 150), Vector2(330, 210), "Door")
	var mat := place(Area2D.new(), "Mat", Vector2(280, 180), Vector2(20, 50))
	mat.body_entered.connect(door.queue_free.unbind(1), CONNECT_ONE_SHOT)


func _level_statue() -> void:
	_room(Vector2(100, 100), Vector2(600, 20))
	block(Vector2(380, 160), Vector2(440, 220), "Statue")


func _level_mesh() -> void:
	_level_cup()
	var source := NavigationMeshSourceGeometryData2D.new()
	var mesh := NavigationPolygon.new()
	mesh.agent_radius = 12.0
	source.add_traversable_outline(
		[Vector2(0, 0), Vector2(640, 0), Vector2(640, 360), Vector2(0, 360)]
	)
	# The mesh leaves out the upper way round, so the way taken shows whether it was used.
	for rect: Rect2 in [Rect2(180, 0, 130, 90), Rect2(300, 80, 10, 200), Rect2(180, 270, 130, 10)]:
		var corners := [Vector2(0, 0), Vector2(1, 0), Vector2(1, 1), Vector2(0, 1)]
		source.add_obstruction_outline(
			corners.map(func(corner: Vector2) -> Vector2: return rect.position + rect.size * corner)
		)
	NavigationServer2D.bake_from_source_geometry_data(mesh, source)
	var region := NavigationRegion2D.new()
	region.navigation_polygon = mesh
	add_child(region)
	player.position.y = 130.0
	trigger("Upper", Vector2(250, 40), Vector2(20, 80), "hurt")
