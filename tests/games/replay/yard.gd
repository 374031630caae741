extends Node2D
## Walk east past a bell to a gate. The variable TWIST says what else happens at the bell.

signal knocked

const SAVE := "user://visits"
const BELL := 100.0
const GATE := 200.0

var stage := "yard"
var coins := 0
var luck := 0
var visits := 0
var typed := ""
var clicked := ""

var _player := CharacterBody2D.new()


func _ready() -> void:
	visits = FileAccess.get_file_as_string(SAVE).to_int() if FileAccess.file_exists(SAVE) else 0
	FileAccess.open(SAVE, FileAccess.WRITE).store_string(str(visits + 1))
	var shape := CollisionShape2D.new()
	shape.shape = CircleShape2D.new()
	_player.name = "Player"
	_player.position = Vector2(20, 100)
	_player.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	_player.add_child(shape)
	add_child(_player)
	var door := Polygon2D.new()
	door.name = "Door"
	door.polygon = [Vector2(GATE, 60), Vector2(GATE + 40, 100), Vector2(GATE, 140)]
	add_child(door)
	knocked.connect(door.hide)


func _input(event: InputEvent) -> void:
	if event is InputEventKey and event.pressed:
		typed += char(event.unicode) if event.unicode > 0 else "?"
	elif event is InputEventMouseButton and event.pressed:
		clicked = str(event.position)


func _physics_process(_delta: float) -> void:
	_player.velocity = Input.get_vector("move_left", "move_right", "move_up", "move_down") * 120
	_player.move_and_slide()
	if stage == "yard" and _player.position.x > BELL:
		stage = "bell"
		_ring()
	elif stage == "bell" and _player.position.x > GATE:
		stage = "gate"


func _ring() -> void:
	luck = randi()
	match OS.get_environment("TWIST"):
		"error":
			get_node_or_null("Clapper").call("swing")
		"hang":
			while true:
				pass
		"crash":
			OS.crash("the bell fell")
		"quit":
			get_tree().quit()
		"generator":
			luck = hash(Crypto.new().generate_random_bytes(8))
		"lottery":
			stage = "prize_%d" % hash(Crypto.new().generate_random_bytes(8))
		"other":
			coins = 3
