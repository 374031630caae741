extends "story.gd"
## A walled yard of 640 by 360, seen from above.

const SPEED := 140.0


func _init() -> void:
	super()
	player = _shaped(CharacterBody2D.new(), "Player", Rect2(50, 170, 20, 20))
	player.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	add_wall("North", Rect2(0, -20, 640, 20))
	add_wall("South", Rect2(0, 360, 640, 20))
	add_wall("West", Rect2(-20, 0, 20, 360))
	add_wall("East", Rect2(640, 0, 20, 360))


func _physics_process(_delta: float) -> void:
	var direction := Input.get_vector("move_left", "move_right", "move_up", "move_down")
	player.velocity = direction * SPEED if locks == 0 else Vector2.ZERO
	player.move_and_slide()


func add_wall(title: String, rect: Rect2) -> StaticBody2D:
	return _shaped(StaticBody2D.new(), title, rect)


## Something that answers the interact key.
func add_thing(title: String, place: Vector2, on_use: Callable) -> Area2D:
	var thing := _shaped(Area2D.new(), title, Rect2(place, Vector2.ZERO).grow(20))
	_make_usable(thing, on_use)
	return thing


## Something that answers being walked into.
func add_trigger(title: String, place: Vector2, on_enter: Callable, kind: Script = null) -> Area2D:
	var trigger: Area2D = Area2D.new() if kind == null else kind.new()
	trigger.body_entered.connect(
		func(body: Node) -> void:
			if body == player:
				on_enter.call_deferred()
	)
	return _shaped(trigger, title, Rect2(place, Vector2.ZERO).grow(16))


func _shaped(body: CollisionObject2D, title: String, rect: Rect2) -> CollisionObject2D:
	var collider := CollisionShape2D.new()
	collider.shape = RectangleShape2D.new()
	collider.shape.size = rect.size
	body.name = title
	body.position = rect.get_center()
	body.add_child(collider)
	add_child(body)
	return body
