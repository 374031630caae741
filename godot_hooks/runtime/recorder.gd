extends Node
## Records a run's input by frame, with its stages and samples of its state.

const PtEventCodec := preload("../input/event_codec.gd")
const PtGameTime := preload("../core/game_time.gd")
const PtHands := preload("../input/hands.gd")
const PtSecretKeys := preload("secret_keys.gd")
const PtTape := preload("tape.gd")
const PtWorld := preload("../observe/world.gd")

## While it is set, a person's keys are for the panel.
var is_deaf := false

var _world: PtWorld
var _hands: PtHands
## The frames between two samples, or 0 for the usual.
var _gap: int
var _tape: PtTape
var _codec := PtEventCodec.new()
var _held_by_hand: Dictionary[int, InputEventKey] = {}
var _secret_keys: PtSecretKeys
var _speed := "fast"
var _window := Vector2i.ZERO


func _init(world: PtWorld, hands: PtHands, tape: PtTape, config: Dictionary) -> void:
	name = "Recorder"
	_world = world
	_hands = hands
	_tape = tape
	_gap = config.get("sample_frames", 0)
	hands.sent.connect(_on_sent)
	if config["panel"]:
		_secret_keys = PtSecretKeys.new(world.tree)
		world.tree.root.window_input.connect(_on_window_input)
		world.tree.root.focus_exited.connect(_on_focus_exited)


## When the game quits by itself, its scene may have left the tree already.
func _exit_tree() -> void:
	_tape.close()


## Call after the frame's input, which is where a replay takes its samples too.
func note_frame(stage: String, speed: String) -> void:
	_tape.frame = PtGameTime.frame()
	var staged := _tape.note_stage(stage)
	var is_due := PtTape.is_sampled(_tape.frame) if _gap == 0 else _tape.frame % _gap == 0
	# While the bot waits on the wall clock, the very frame on which the wait ends matters.
	if staged or is_due or _speed == "wait":
		_tape.sample(_world.player)
	if speed != _speed:
		_speed = speed
		_tape.write({"speed": speed, "wall": Time.get_ticks_msec()})
	if _world.tree.root.size != _window:
		_window = _world.tree.root.size
		_tape.write({"window": [_window.x, _window.y]})


## Lets go of the keys that a person holds.
func release_held() -> void:
	_take_releases().map(_hands.send)


func _on_sent(fields: Dictionary) -> void:
	_tape.frame = PtGameTime.frame()
	_write_input(fields)


## A person's event arrives at the start of a frame, as ours of the frame before do.
func _on_window_input(event: InputEvent) -> void:
	if is_deaf or event.has_meta(PtHands.MARK):
		return
	var hovered := _world.tree.root.gui_get_hovered_control()
	if event is InputEventMouseButton and hovered != null and get_parent().is_ancestor_of(hovered):
		return
	var in_its_place: Variant = _secret_keys.stand_in_for(event)
	if in_its_place != null:
		_write_input(in_its_place)
		return
	if event is InputEventKey and event.pressed:
		_held_by_hand[event.physical_keycode] = event.duplicate()
	elif event is InputEventKey:
		_held_by_hand.erase(event.physical_keycode)
	_write_input(_codec.encode(event))


## The engine lets go of a person's keys without an event, and a replay must let go too.
func _on_focus_exited() -> void:
	_take_releases().map(_codec.encode).map(_write_input)


## The events that would let go of the keys that a person holds, which count as up from now on.
func _take_releases() -> Array:
	var keys := _held_by_hand.values()
	_held_by_hand.clear()
	for key: InputEventKey in keys:
		key.pressed = false
		key.echo = false
	return keys


func _write_input(fields: Dictionary) -> void:
	if not fields.is_empty():
		_tape.write({"input": fields})
