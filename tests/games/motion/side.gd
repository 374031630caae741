extends "stage.gd"
## A side view. One jump rises about 64 pixels and carries about 100.

const SPEED := 150.0
const GRAVITY := 1200.0
const JUMP := 400.0

var _spare_jump := false
var _lift: Node2D
var _ladder: Area2D
var _lift_path: Array[Vector2] = []
var _time := 0.0


func _physics_process(delta: float) -> void:
	_time += delta
	if _lift != null:
		_lift.position = _lift_path[0].lerp(_lift_path[1], 0.5 + 0.5 * sin(_time))
	var body := player as CharacterBody2D
	_spare_jump = _spare_jump or (body.is_on_floor() and style == "double")
	if style == "learner" and _time > 8.0:
		style = "double"
	body.velocity.y += GRAVITY * delta
	if Input.is_action_just_pressed("jump") and (body.is_on_floor() or _spare_jump):
		_spare_jump = _spare_jump and body.is_on_floor()
		body.velocity.y = -JUMP - (absf(body.velocity.x) * 0.3 if style == "vaulter" else 0.0)
	elif Input.is_action_just_released("jump") and body.velocity.y < 0.0:
		body.velocity.y *= 0.5
	if style == "bouncer" and body.is_on_floor() and Input.is_action_pressed("jump"):
		body.velocity.y = -JUMP
	var wanted := Input.get_axis("move_left", "move_right") * SPEED
	wanted *= 1.7 if style == "runner" and Input.is_action_pressed("run") else 1.0
	body.velocity.x = move_toward(body.velocity.x, wanted, 1500.0 * delta)
	if _ladder != null and _ladder.overlaps_body(body):
		body.velocity.y = Input.get_axis("move_up", "move_down") * 80.0
	body.move_and_slide()


func _begin(end: Vector2) -> void:
	if style == "bouncer":
		# Its landings then fall between two frames.
		Engine.physics_ticks_per_second = 240
	player = place(CharacterBody2D.new(), "Player", Vector2(60, 260), Vector2(16, 28))
	goal(end)
	block(Vector2(-20, 0), Vector2(0, 400))
	block(Vector2(0, 300), Vector2(200, 400), "Floor")


func _level_course() -> void:
	_begin(Vector2(560, 110))
	block(Vector2(120, 260), Vector2(140, 300), "Hurdle")
	block(Vector2(270, 300), Vector2(330, 320))
	block(Vector2(380, 260), Vector2(600, 320))
	block(Vector2(500, 208), Vector2(600, 212), "Shelf").get_child(0).one_way_collision = true


func _level_coin_over_gap() -> void:
	_begin(Vector2(235, 225))
	block(Vector2(270, 300), Vector2(400, 400))


func _level_ledge() -> void:
	_begin(Vector2(300, 205))
	block(Vector2(200, 220), Vector2(400, 400), "Ledge")


func _level_chasm() -> void:
	_begin(Vector2(400, 285))
	block(Vector2(330, 300), Vector2(500, 400), "FarSide")


func _level_ladder() -> void:
	_begin(Vector2(30, 135))
	block(Vector2(0, 150), Vector2(200, 156), "Roof").get_child(0).one_way_collision = true
	_ladder = place(Area2D.new(), "Ladder2", Vector2(150, 223), Vector2(20, 154))


func _level_terrace() -> void:
	_begin(Vector2(700, 435))
	block(Vector2(200, 450), Vector2(800, 500))
	block(Vector2(0, 400), Vector2(200, 500))


func _level_void() -> void:
	_begin(Vector2(100, 285))
	player.position.x = 400.0


func _level_ferry() -> void:
	_begin(Vector2(720, 285))
	block(Vector2(640, 300), Vector2(800, 400))
	_lift = place(AnimatableBody2D.new(), "Ferry", Vector2(420, 305), Vector2(70, 10))
	_lift_path = [Vector2(260, 305), Vector2(580, 305)]


func _level_animated_ferry() -> void:
	_level_ferry()
	_lift.free()
	_lift = null
	var ferry := place(CharacterBody2D.new(), "Ferry", Vector2(260, 305), Vector2(70, 10))
	var animation := Animation.new()
	animation.length = 3.5
	animation.loop_mode = Animation.LOOP_PINGPONG
	animation.track_set_path(animation.add_track(Animation.TYPE_VALUE), ".:position")
	animation.track_insert_key(0, 0.0, ferry.position)
	animation.track_insert_key(0, 3.5, Vector2(580, 305))
	var animator := AnimationPlayer.new()
	animator.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
	animator.add_animation_library("", AnimationLibrary.new())
	animator.get_animation_library("").add_animation("cross", animation)
	ferry.add_child(animator)
	animator.play("cross")


func _level_lift() -> void:
	_begin(Vector2(380, 45))
	block(Vector2(300, 60), Vector2(450, 400))
	_lift = place(AnimatableBody2D.new(), "Lift", Vector2(250, 190), Vector2(70, 10))
	_lift_path = [Vector2(250, 305), Vector2(250, 75)]


## A ladder that hangs over a pit, a lift from the shelf at its top, and a jump off the lift.
func _level_tower() -> void:
	_begin(Vector2(620, -95))
	_ladder = place(Area2D.new(), "Ladder", Vector2(250, 183), Vector2(20, 154))
	block(Vector2(262, 110), Vector2(380, 120), "Shelf")
	_lift = place(AnimatableBody2D.new(), "Lift", Vector2(430, 20), Vector2(70, 10))
	_lift_path = [Vector2(430, 115), Vector2(430, -65)]
	block(Vector2(500, -80), Vector2(660, -70), "Top")


## It only hangs there.
func _level_false_ladder() -> void:
	_begin(Vector2(30, 135))
	block(Vector2(0, 150), Vector2(200, 156), "Roof").get_child(0).one_way_collision = true
	place(Area2D.new(), "Rope", Vector2(150, 223), Vector2(20, 154))
