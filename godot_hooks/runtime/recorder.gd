extends Node
## Records a run's input by frame, with its stages and samples of its state.

const PtEventCodec := preload("../input/event_codec.gd")
const PtHands := preload("../input/hands.gd")
const PtRig := preload("../skills/rig.gd")
const PtSecretKeys := preload("secret_keys.gd")
const PtTape := preload("tape.gd")

const SAMPLE_FRAMES := 30
## Sampling is a good part of a long run's cost, so after the first half minute it is done less.
const EARLY_FRAMES := 1800
const LATER_SAMPLE_FRAMES := 120

## While it is set, a person's keys are for the panel.
var is_deaf := false

var _rig: PtRig
var _config: Dictionary
var _tape: PtTape
var _codec := PtEventCodec.new()
var _held_by_hand: Dictionary[int, InputEventKey] = {}
var _secret_keys: PtSecretKeys
var _speed := "fast"
var _window := Vector2i.ZERO


func _init(rig: PtRig, tape: PtTape, config: Dictionary) -> void:
	name = "Recorder"
	_rig = rig
	_tape = tape
	_config = config
	rig.hands.sent.connect(_on_sent)
	if config["panel"]:
		_secret_keys = PtSecretKeys.new(rig.tree)
		rig.tree.root.window_input.connect(_on_window_input)
		rig.tree.root.focus_exited.connect(_on_focus_exited)


## When the game quits by itself, its scene may have left the tree already.
func _exit_tree() -> void:
	_tape.close("", _rig.adapter.script_node)


## Whether the game's state is looked at on this frame, for no other reason than that it is time.
static func is_sampled(frame: int) -> bool:
	return frame % (SAMPLE_FRAMES if frame < EARLY_FRAMES else LATER_SAMPLE_FRAMES) == 0


## Call after the frame's input, which is where a replay takes its samples too.
func note_frame(stage: String, speed: String) -> void:
	_tape.frame = _rig.now()
	var staged := _tape.note_stage(stage)
	var gap: int = _config.get("sample_frames", 0)
	var is_due := is_sampled(_tape.frame) if gap == 0 else _tape.frame % gap == 0
	# While the bot waits on the wall clock, the very frame on which the wait ends matters.
	if staged or is_due or _speed == "wait":
		_tape.sample(_rig.player)
	if speed != _speed:
		_speed = speed
		_tape.write({"speed": speed, "wall": Time.get_ticks_msec()})
	if _rig.tree.root.size != _window:
		_window = _rig.tree.root.size
		_tape.write({"window": [_window.x, _window.y]})


## Python has just been told what the adapter says.
func note_look() -> void:
	_tape.write({"look": true})


func note_mark(milestone: String) -> void:
	_tape.write({"mark": milestone})


## Lets go of the keys that a person holds.
func release_held() -> void:
	for key: InputEventKey in _held_by_hand.values():
		key.pressed = false
		key.echo = false
		_rig.hands.send(key)
	_held_by_hand.clear()


func finish() -> void:
	_tape.sample_last(_rig.player, _config["thorough"])
	_tape.close(_rig.senses.world.stage(), _rig.adapter.script_node)


func _on_sent(fields: Dictionary) -> void:
	_tape.frame = _rig.now()
	_write_input(fields)


## A person's event arrives at the start of a frame, as ours of the frame before do.
func _on_window_input(event: InputEvent) -> void:
	if is_deaf or event.has_meta(PtHands.MARK):
		return
	var hovered := _rig.tree.root.gui_get_hovered_control()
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
	for key: InputEventKey in _held_by_hand.values():
		key.pressed = false
		key.echo = false
		_write_input(_codec.encode(key))
	_held_by_hand.clear()


func _write_input(fields: Dictionary) -> void:
	if not fields.is_empty():
		_tape.write({"input": fields})
