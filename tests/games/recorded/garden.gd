extends "../kit/flat.gd"
## Coins to walk into, a bed that is watered only from above, and a button that a talk lies over.

var state := {"coins": 0, "watered": false, "tool": false}

var _heading := Vector2.RIGHT


func _ready() -> void:
	for number: int in 3:
		add_trigger("Coin%d" % number, Vector2(200 + 150 * number, 60), _collect.bind(number))
	add_thing("Gardener", Vector2(120, 300), _talk)
	var can := add_button(add_menu("Tools"), "Can", func() -> void: state["tool"] = true)
	can.focus_mode = Control.FOCUS_NONE


func _physics_process(delta: float) -> void:
	super(delta)
	var direction := Input.get_vector("move_left", "move_right", "move_up", "move_down")
	_heading = direction if direction else _heading
	var is_at_the_bed: bool = player.position.distance_to(Vector2(500, 180)) < 30
	if is_at_the_bed and Input.is_action_just_pressed("interact"):
		state["watered"] = _heading == Vector2.DOWN


func _collect(number: int) -> void:
	if not (broken and number == 0):
		state["coins"] += 1
		get_node("Coin%d" % number).queue_free()


func _talk() -> void:
	var cover := ColorRect.new()
	cover.color.a = 0.2
	cover.position = Vector2(230, 110)
	cover.size = Vector2(80, 50)
	_screen.add_child(cover)
	locks += 1
	await say("Take the can.")
	await say("Mind the roses.")
	locks -= 1
	cover.queue_free()
