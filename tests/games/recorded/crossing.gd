extends "../kit/story.gd"
## A way round a swamp to a booth and a ferry, walked freely, from cell to cell or by clicks.

const CELL := 32.0
const START := Vector2(64, 96)
const BOOTH := Vector2(192, 192)
const FERRY := Vector2(256, 192)
const SWAMP := Rect2(0, 112, 176, 100)

var has_ticket := false

var _edits := OS.get_environment("EDIT").split(",")
var _is_by_click := OS.get_environment("WALK") == "click"
var _is_free := OS.get_environment("WALK") == "free"
var _docks_at := int(OS.get_environment("DOCKS_AT"))
var _goal := START
var _frames_left := 0


func _ready() -> void:
	player = CharacterBody2D.new()
	player.name = "Player"
	player.position = START
	add_child(player)
	_box.position = Vector2(20, 320)
	if "rebound" in _edits:
		InputMap.action_erase_events("interact")
		InputMap.action_add_event("interact", InputMap.action_get_events("attack")[0])


func _physics_process(_delta: float) -> void:
	var direction := Input.get_vector("move_left", "move_right", "move_up", "move_down")
	if _is_by_click:
		player.position = player.position.move_toward(_goal, 0.5 if "slow" in _edits else 2.0)
	elif _is_free:
		var speed := 3.0 if "fast" in _edits else 1.0 if "slow" in _edits else 2.0
		player.position += direction * (0.0 if locks else speed)
	elif _frames_left > 0:
		_frames_left -= 1
		player.position = player.position if _frames_left else _goal
	elif direction and not locks and not _is_fading_in():
		_goal += direction.round() * CELL
		_frames_left = 75 if "slow" in _edits else 16
	if "late" in _edits and player.position.distance_to(FERRY) >= 8:
		_docks_at = Engine.get_physics_frames() + 200
	if SWAMP.has_point(player.position):
		player.position = START
		_goal = START


func _unhandled_input(event: InputEvent) -> void:
	if _is_by_click and event is InputEventMouseButton and event.pressed and not locks:
		_goal = event.position
	elif event.is_action_pressed("interact"):
		if locks:
			answered.emit("")
		elif player.position.distance_to(BOOTH) < 8:
			_sell_a_ticket()
		elif player.position.distance_to(FERRY) < 8 and has_ticket:
			_board()


func _is_fading_in() -> bool:
	return "long fade" in _edits and Engine.get_physics_frames() < 150


func _board() -> void:
	has_ticket = false
	if Engine.get_physics_frames() >= _docks_at:
		add_caption("The far shore").name = "Ending"


func _sell_a_ticket() -> void:
	locks += 1
	await say("One for the ferry?")
	await say("Here you are.")
	locks -= 1
	_box.visible = "words stay" in _edits
	has_ticket = true
