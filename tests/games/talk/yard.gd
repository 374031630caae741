extends Node2D
## A player, and Mira, who gives a lamp to one who asks for it. TALK lists how her box behaves.

const Box := preload("box.gd")
const AddonBox := preload("addon_box.gd")

var quirks := OS.get_environment("TALK").split(" ")
var has_lamp := false
var guest := ""
var talks := 0

var _player := CharacterBody2D.new()
var _mira := Area2D.new()
var _box: Box
var _talking := false


func _ready() -> void:
	_place(_player, "Player", Vector2(100, 100))
	_place(_mira, "Mira", Vector2(140, 100))
	_mira.body_entered.connect(func(_body: Node) -> void: pass)
	if "prompt" in quirks:
		var prompt := Label.new()
		prompt.name = "DialogueKey"
		prompt.text = "[E] Talk"
		_mira.add_child(prompt)
	_box = AddonBox.new() if "dialogic" in quirks or "manager" in quirks else Box.new()
	_box.quirks = quirks
	add_child(_box)


func _physics_process(_delta: float) -> void:
	if not _talking or "free" in quirks:
		_player.velocity = Input.get_vector("move_left", "move_right", "move_up", "move_down") * 100
		_player.move_and_slide()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("interact") and _mira.overlaps_body(_player):
		talks += 1
		if not _talking:
			_talk()


func _talk() -> void:
	_talking = true
	get_tree().paused = "paused" in quirks
	await _box.open()
	await _box.say("Mira", "Hello there, traveller.")
	await _box.say("Mira", "It is a dark night.")
	await _box.say("Mira", "It is a dark night.")
	for year: int in 40 if "chronicle" in quirks else 0:
		await _box.say("Mira", "In %d the river rose." % (900 + year))
	await _box.rest()
	if "question" in quirks:
		guest = await _box.ask("What is your name?")
	var reply: int = await _box.offer("Mira", "What do you need?", ["Nothing", "A map", "The lamp"])
	await _box.say("Mira", ["Good night, then.", "I have no map.", "Take it with you."][reply])
	_box.close()
	has_lamp = reply == 2
	get_tree().paused = false
	await get_tree().physics_frame
	_talking = false


func _place(body: CollisionObject2D, called: String, at: Vector2) -> void:
	var shape := CollisionShape2D.new()
	shape.shape = CircleShape2D.new()
	body.name = called
	body.position = at
	body.add_child(shape)
	add_child(body)
