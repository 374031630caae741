extends Node
## Records a run's input by frame, with its stages and samples of its state.

const PtHands := preload("../hands.gd")
const PtInputs := preload("inputs.gd")
const PtRig := preload("../rig.gd")
const PtTape := preload("tape.gd")

const SAMPLE_FRAMES := 30
## Sampling is a good part of a long run's cost, so after the first half minute it is done less.
const EARLY_FRAMES := 1800
const LATER_SAMPLE_FRAMES := 120
const LAST := 2147483647

var _rig: PtRig
var _config: Dictionary
var _tape: PtTape
var _inputs := PtInputs.new()
var _sample_frames: int
var _early_frames: int
var _held_by_hand: Dictionary[int, InputEventKey] = {}
var _speed := "fast"
var _window := Vector2i.ZERO


func _init(rig: PtRig, config: Dictionary) -> void:
	name = "Recorder"
	_rig = rig
	_config = config
	_sample_frames = config.get("sample_frames", SAMPLE_FRAMES)
	_early_frames = LAST if config.has("sample_frames") else EARLY_FRAMES
	process_priority = LAST
	if not config.has("recording"):
		process_mode = PROCESS_MODE_DISABLED


func _enter_tree() -> void:
	if not _config.has("recording"):
		return
	_tape = PtTape.new(_config["recording"], _rig)
	_rig.hands.sent.connect(_on_sent)
	_rig.hands.warped.connect(_on_warped)
	get_parent().commanded.connect(_on_commanded)
	get_parent().finished.connect(_on_finished)
	if _config.get("panel", false):
		_rig.tree.root.window_input.connect(_on_window_input)
		_rig.tree.root.focus_exited.connect(_on_focus_exited)


## Runs just after the driver, which is where a replay takes its samples too.
func _process(_delta: float) -> void:
	_tape.frame = Engine.get_process_frames()
	var driver := get_parent()
	var staged := _tape.note_stage(driver.stage)
	# While the bot waits on the wall clock, the very frame on which the wait ends matters.
	var gap := _sample_frames if _tape.frame < _early_frames else LATER_SAMPLE_FRAMES
	if staged or _speed == "wait" or _tape.frame % gap == 0:
		_tape.sample(_rig.player)
	var speed := "wait" if _rig.real_time else "real" if driver.pacer.real_time else "fast"
	if speed != _speed:
		_speed = speed
		_tape.write({"speed": speed, "wall": Time.get_ticks_msec()})
	if _rig.tree.root.size != _window:
		_window = _rig.tree.root.size
		_tape.write({"window": [_window.x, _window.y]})


## When the game quits by itself, its scene may have left the tree already.
func _exit_tree() -> void:
	if _tape != null:
		_tape.close("", _rig.adapter.script_node)


func _on_finished() -> void:
	_tape.sample_last(_rig.player, _config.get("thorough", false))
	_tape.close(_rig.senses.stage(), _rig.adapter.script_node)


func _on_sent(event: InputEvent) -> void:
	_tape.frame = _rig.now()
	_write_input(event)


func _on_warped(position: Vector2) -> void:
	_tape.frame = _rig.now()
	_tape.write({"warp": [position.x, position.y]})


## Python has just been told what the adapter says.
func _on_commanded(_command: Dictionary) -> void:
	_tape.write({"look": true})


## A person's event arrives at the start of a frame, as ours of the frame before do.
func _on_window_input(event: InputEvent) -> void:
	if event.has_meta(PtHands.MARK):
		return
	var hovered := _rig.tree.root.gui_get_hovered_control()
	if event is InputEventMouseButton and hovered != null and get_parent().is_ancestor_of(hovered):
		return
	if event is InputEventKey and event.pressed:
		_held_by_hand[event.physical_keycode] = event.duplicate()
	elif event is InputEventKey:
		_held_by_hand.erase(event.physical_keycode)
	_write_input(event)


## The engine lets go of a person's keys without an event, and a replay must let go too.
func _on_focus_exited() -> void:
	for key: InputEventKey in _held_by_hand.values():
		key.pressed = false
		key.echo = false
		_write_input(key)
	_held_by_hand.clear()


func _write_input(event: InputEvent) -> void:
	var fields := _inputs.encode(event)
	if not fields.is_empty():
		_tape.write({"input": fields})
