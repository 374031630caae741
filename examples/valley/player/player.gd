class_name Player
extends CharacterBody3D
## The traveller: walks and runs relative to the camera, uses things and fights.

## Another thing, or nothing, has the prompt.
signal focus_changed

const WALK_SPEED := 2.8
const RUN_SPEED := 4.6
const GRAVITY := 20.0
const ATTACK_RANGE := 2.2
## Things within this many metres are shortlisted for the prompt a few times a second.
const NEARBY_DISTANCE := 6.0

## The nearest thing in reach, which the interact action uses; or null.
var focus: Interactable
## True while a conversation has the controls.
var is_locked := false

var _nearby: Array[Interactable] = []

## The visible body.
@onready var figure: Figure = $Figure
## The camera's mount, whose yaw steers movement.
@onready var camera_rig: CameraRig = $CameraRig

@onready var _attack_cooldown: Timer = $AttackCooldown
@onready var _held_tool: Node3D = $Figure/RightArm/HeldTool


func _enter_tree() -> void:
	Game.player = self


func _ready() -> void:
	Dialogue.opened.connect(_on_dialogue_opened)
	Dialogue.closed.connect(_on_dialogue_closed)
	Inventory.changed.connect(_show_hand)
	($Glance as Timer).timeout.connect(_look_around)
	_show_hand()


func _exit_tree() -> void:
	Game.player = null


func _physics_process(delta: float) -> void:
	var input := Vector2.ZERO
	if has_control():
		input = Input.get_vector("move_left", "move_right", "move_forward", "move_back")
	var speed := RUN_SPEED if Input.is_action_pressed("run") else WALK_SPEED
	var motion := Vector3(input.x, 0.0, input.y).rotated(Vector3.UP, camera_rig.rotation.y) * speed
	var fall := 0.0 if is_on_floor() else velocity.y - GRAVITY * delta
	velocity = Vector3(motion.x, fall, motion.z)
	move_and_slide()
	if input == Vector2.ZERO:
		figure.rest()
	else:
		figure.face(motion, 0.25)
		figure.stride(motion.length() * delta)
	if focus or not _nearby.is_empty():
		_update_focus()


func _unhandled_input(event: InputEvent) -> void:
	if not has_control():
		return
	if event.is_action_pressed("interact") and focus and focus.can_interact():
		get_viewport().set_input_as_handled()
		figure.face(focus.global_position - global_position)
		focus.interact()
	elif event.is_action_pressed("attack") and _attack_cooldown.is_stopped():
		_attack()
	elif event.is_action_pressed("eat"):
		Inventory.eat()


## Whether input moves the player just now.
func has_control() -> bool:
	return not is_locked and not Game.is_fading


## Where the player stands and looks, for [method set_pose].
func get_pose() -> Dictionary:
	return {"position": position, "facing": figure.rotation.y, "view": camera_rig.rotation.y}


## Puts the player somewhere else at once.
func set_pose(pose: Dictionary) -> void:
	position = pose["position"]
	velocity = Vector3.ZERO
	figure.rotation.y = pose["facing"]
	camera_rig.rotation.y = pose["view"]
	_look_around()
	_update_focus()


func _look_around() -> void:
	_nearby.clear()
	var here := global_position
	for thing: Interactable in get_tree().get_nodes_in_group(Interactable.INTERACTABLES):
		if here.distance_to(thing.global_position) < NEARBY_DISTANCE:
			_nearby.append(thing)


func _update_focus() -> void:
	var nearest: Interactable = null
	var shortest := INF
	for thing in _nearby:
		var distance := global_position.distance_to(thing.global_position)
		if distance < minf(shortest, thing.reach) and thing.can_interact():
			shortest = distance
			nearest = thing
	if nearest != focus:
		focus = nearest
		focus_changed.emit()


func _attack() -> void:
	_attack_cooldown.start()
	figure.swing()
	for creature: Creature in get_tree().get_nodes_in_group(Creature.CREATURES):
		if creature.is_available() and creature.distance_to_player() < ATTACK_RANGE:
			figure.face(creature.global_position - global_position)
			creature.take_hit(Items.DAMAGE.get(Inventory.hand, 1))
			return


func _show_hand() -> void:
	_held_tool.visible = Items.DAMAGE.has(Inventory.hand)


func _on_dialogue_opened() -> void:
	is_locked = true


func _on_dialogue_closed(reply: Reply) -> void:
	if reply and Dialogue.speaker_id == "miller" and Faults.is_on("frozen_reply"):
		return
	is_locked = false
