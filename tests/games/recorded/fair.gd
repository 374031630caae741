extends "../kit/flat.gd"
## A menu with a name field, and then a fair with a barker, two stalls and a wheel to spin.

var visitor := ""
var has_ticket := false
var spins := 0
var strides := 0
## What raw input has come, by kind.
var got := {"both": 0, "stick": 0.0, "pad": 0, "wheel": 0, "double": 0, "right": 0, "turn": 0.0}
var dropped_at := 0

var _menu: VBoxContainer


func _ready() -> void:
	stages = ["start", "fair", "end"]
	locks = 1
	_menu = add_menu("Gate")
	var field := LineEdit.new()
	field.placeholder_text = "Your name"
	field.text_changed.connect(func(text: String) -> void: visitor = text)
	_menu.add_child(field)
	add_button(_menu, "Enter the fair", _enter)
	_add_to("Row", add_thing("Barker", Vector2(260, 80), _talk))
	_add_to("Left", add_thing("Stall", Vector2(120, 300), say.bind("Apples.")))
	_add_to("Right", add_thing("Stall", Vector2(520, 300), say.bind("Pears.")))
	add_thing("Wheel", Vector2(400, 180), _spin)


func _process(_delta: float) -> void:
	got["both"] += int(Input.is_action_pressed("run") and Input.is_key_pressed(KEY_Q))
	got["pad"] += int(Input.is_joy_button_pressed(0, JOY_BUTTON_Y))
	got["stick"] = minf(got["stick"], Input.get_joy_axis(0, JOY_AXIS_RIGHT_X))


func _input(event: InputEvent) -> void:
	if stage == "start":
		return
	if event.is_action_pressed("attack" if strides % 2 else "jump"):
		strides += 1
	elif event.is_action_pressed("inventory"):
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		got["turn"] += event.relative.x
	elif event is InputEventMouseButton and event.pressed:
		got["wheel"] += int(event.button_index == MOUSE_BUTTON_WHEEL_DOWN)
		got["right"] += int(event.button_index == MOUSE_BUTTON_RIGHT)
		got["double"] += int(event.double_click)
	elif event is InputEventMouseButton:
		dropped_at = roundi(event.position.x)


func _add_to(group: String, thing: Node) -> void:
	var holder := Node2D.new()
	holder.name = group
	add_child(holder)
	thing.reparent(holder)


func _enter() -> void:
	_menu.queue_free()
	locks = 0
	stage = "fair"


func _talk() -> void:
	locks += 1
	await say("Roll up, roll up!")
	await say("We have the finest\n\twheel in the land.")
	has_ticket = await say("A ticket?", ["No, thank you", "Yes, if it is free"]) != "No, thank you"
	locks -= 1


func _spin() -> void:
	spins += int(has_ticket)
	if spins == 3:
		add_caption("You have won")
		finish()
