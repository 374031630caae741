extends "clip.gd"
## Lets a person or a clip play, and notes each press, what it was aimed at, and each change.
##
## The notes are twins of Beat in core/beats.py. What they add up to is left to Python.

const PtChanges := preload("../observe/changes.gd")
const PtHands := preload("../input/hands.gd")
const PtJsonData := preload("../core/json_data.gd")
const PtLandmarks := preload("../observe/landmarks.gd")
const PtPointer := preload("../stand_ins/calls/pointer.gd")
const PtReach := preload("../observe/reach.gd")
const PtSecrets := preload("../core/secrets.gd")

const LOOK_FRAMES := 4
const TRACK_FRAMES := 16
## After a press or a touch, the level's own nodes are read so much later. Otherwise seldom.
const WIDE_LOOKS: Array[int] = [8, 40]
const WIDE_FRAMES := 120
## What stays on screen while the player is steered for so many looks waits for no answer.
const STEERED_LOOKS := 4
const PANEL_FRAMES := 15
const AXIS_PRESS := 0.5
const STEERING: Array[String] = ["jump", "run", "turn_left", "turn_right"]
const HOTKEYS: Array[int] = [KEY_F6, KEY_F7, KEY_F8, KEY_UNKNOWN]

## While it is set, a person's keys are for the panel.
var is_deaf := false

var _beats: Array[Dictionary] = []
var _changes: PtChanges
var _reach: PtReach
## The keys that are down, each with whether it steers.
var _down: Dictionary[String, bool] = {}
var _was_steered := false
## Whether the last press was a click on the ground, to which the player may be walking.
var _is_led := false
var _steered_looks := 0
var _controls := []
var _touching := []
var _place: Variant
var _tracked_at := 0
var _stirred_at := 0
var _pointer := Vector2.ZERO
var _field: Variant
var _stage := ""
var _grabbed: Variant


func _init(rig: PtRig) -> void:
	super(rig)
	_changes = PtChanges.new(rig.senses)
	_reach = PtReach.new(rig.senses)
	rig.tree.root.window_input.connect(_hear)
	_look(true)


func run() -> PtOutcome:
	_rig.firm = true
	_next = 0
	for frame: int in roundi(seconds * PtPlaces.FPS):
		_give_input(frame)
		await _rig.frame
		_watch()
		if _order.target == "person" and frame >= PANEL_FRAMES and not _beats.is_empty():
			break
	return PtOutcome.new()


func take_beats() -> Array[Dictionary]:
	var taken := _beats
	_beats = []
	return taken


func mark(name: String) -> void:
	_look(true)
	_note("mark", {"text": name})


func _follow(line: Dictionary) -> void:
	if line.has("mark"):
		mark(line["mark"])
	super(line)


func _watch() -> void:
	var stage := _rig.adapter.text("stage") if _rig.adapter.script_node != null else ""
	if stage and stage != _stage:
		_stage = stage
		mark(stage)
	var is_wide := _rig.now() - _stirred_at in WIDE_LOOKS or _rig.now() % WIDE_FRAMES == 0
	if is_wide or _rig.now() % LOOK_FRAMES == 0:
		_look(is_wide)


func _look(widely: bool) -> void:
	var mode := _rig.senses.mode()
	widely = _rig.senses.mode(true) != mode or widely
	var news := _changes.take(widely)
	var place: Variant = PtPlaces.position_of(_rig.player)
	var has_moved := not is_same(place, _place)
	var is_steered: bool = has_moved and (_was_steered or _is_led or true in _down.values())
	_learn_what_stays(is_steered)
	_is_led = _is_led and (has_moved or _rig.now() - _stirred_at < TRACK_FRAMES)
	if _rig.displacement.look():
		news["is_put"] = true
	var reach := _rig.walker.size() * 1.5 + _rig.walker.speed() * LOOK_FRAMES / PtPlaces.FPS
	var touching := _reach.touching(reach, _changes.unlayered)
	var entered := touching.filter(func(thing: Node) -> bool: return not thing in _touching)
	if entered and has_moved and not (news.has("is_put") or news.has("level")):
		news["things"] = entered.map(PtLandmarks.describe)
		_stirred_at = _rig.now()
	if is_instance_valid(_field):
		news["text"] = _field.text
	_field = null
	if news.has("changes") and is_steered:
		var spot := _reach.nearest(_changes.markers, _rig.walker.speed())
		news["spots"] = spot.map(PtLandmarks.describe)
	if news or (has_moved and _rig.now() - _tracked_at >= TRACK_FRAMES):
		_tracked_at = _rig.now()
		news["near"] = _walkers_near().map(PtLandmarks.describe)
		_note("look", news.merged({"steers": is_steered}))
		_was_steered = false
	_touching = touching
	_place = place


func _walkers_near() -> Array:
	return _reach.near(_rig.walker.speed() * 2).filter(
		_changes.has_moved.bind(_rig.walker.size() * 3)
	)


func _learn_what_stays(is_steered: bool) -> void:
	_steered_looks = _steered_looks + 1 if is_steered and _rig.senses.mode() != "world" else 0
	if _steered_looks == 1:
		_controls = _rig.senses.menus.on_screen()
	elif _steered_looks == STEERED_LOOKS:
		_rig.senses.menus.mark_as_hud(_controls)
		_rig.senses.dialogue.mark_as_idle()
		_steered_looks = 0


## The game's own handlers come after this one.
func _hear(event: InputEvent) -> void:
	if event is InputEventMouse or event is InputEventScreenTouch or event is InputEventScreenDrag:
		_pointer = _rig.tree.root.get_final_transform().affine_inverse() * event.position
	var key := _key_of(event)
	var is_down := event.is_pressed()
	if event is InputEventJoypadMotion:
		is_down = absf(event.axis_value) >= AXIS_PRESS
	if is_deaf or key.is_empty() or is_down == _down.has(key):
		return
	var is_pointer := key == PtHands.TOUCH or key.begins_with("mouse:")
	var fields := {"key": key}
	if is_down:
		fields.merge(_meaning_of(event, key))
		_down[key] = fields["steers"]
		_was_steered = _was_steered or fields["steers"]
		if not fields["steers"] or _rig.senses.mode() != "world":
			_rig.senses.state.note_press()
			_stirred_at = _rig.now()
			_look(not fields["steers"])
			fields.merge(_aim_of(is_pointer, key))
	else:
		_down.erase(key)
	if is_pointer:
		fields["pointer"] = PtJsonData.position(_pointer)
		var flat := _rig.tree.root.get_canvas_transform().affine_inverse() * _pointer
		fields["point"] = PtJsonData.position(flat) if not _rig.player is Node3D else null
		fields["pointed"] = _pointed_at(not is_down).map(PtLandmarks.describe)
		fields["carried"] = _carried(is_down).map(PtLandmarks.describe)
	if is_down:
		var is_heard: bool = is_pointer and _reach.hears(_pointer)
		_is_led = is_pointer and not (is_heard or fields.get("option"))
	_note("press" if is_down else "release", fields)


## Any Control may be dragged, which shows only when it is let go.
func _carried(is_down: bool) -> Array:
	if is_down:
		_grabbed = _rig.tree.root.gui_get_hovered_control()
	return [_grabbed] if not is_down and is_instance_valid(_grabbed) else []


## Any Control may take what is dropped on it.
func _pointed_at(is_a_drop: bool) -> Array:
	if PtPointer.is_captured():
		return []
	var control := _reach.operated(true)
	var hovered := _rig.tree.root.gui_get_hovered_control()
	var takes := is_a_drop and hovered != null
	takes = takes and (hovered.get_script() != null or _rig.tree.root.gui_is_dragging())
	var things := ([control] if control is Control else []) + _reach.under(_pointer)
	_changes.keep_an_eye_on(things.filter(func(it: Node) -> bool: return not it is Control))
	return things + ([hovered] if takes and not hovered in things else [])


func _key_of(event: InputEvent) -> String:
	var key := ""
	if event is InputEventKey and not PtHands.code_of(event) in HOTKEYS:
		var focused := _rig.tree.root.gui_get_focus_owner()
		var is_secret: bool = focused is LineEdit and focused.secret and PtSecrets.is_telling(event)
		key = "key:Asterisk" if is_secret else PtHands.name_of(event)
	elif event is InputEventMouseButton and event.device != InputEvent.DEVICE_ID_EMULATION:
		key = "mouse:%d" % event.button_index
	elif event is InputEventScreenTouch and event.device != InputEvent.DEVICE_ID_EMULATION:
		key = PtHands.TOUCH
	elif event is InputEventJoypadButton:
		key = "pad:%d" % event.button_index
	elif event is InputEventJoypadMotion:
		key = "axis:%d" % event.axis
	return key


func _meaning_of(event: InputEvent, key: String) -> Dictionary:
	var directions := []
	for keys: Dictionary in _rig.guidance.directions:
		directions.append_array(keys.values())
	var steering := directions.duplicate()
	for move: String in STEERING:
		steering.append_array(_rig.guidance.moves.get(move, []))
	var actions := InputMap.get_actions().filter(event.is_action_pressed.bind(true))
	var own := actions.filter(func(it: String) -> bool: return not it.begins_with("ui_"))
	var steers: bool = (own if own else actions + [key]).any(_is_among.bind(steering))
	# The key that jumps may also be the one that talks.
	steers = steers and (own.any(_is_among.bind(directions)) or not own.any(_is_for_using))
	var meaning := {"actions": actions, "steers": steers}
	return meaning.merged({"is_double": event.get("double_click") == true})


func _is_for_using(action: String) -> bool:
	return _rig.senses.lexicon.says("using", action)


func _is_among(action: String, keys: Array) -> bool:
	return action in keys


func _aim_of(is_pointer: bool, key: String) -> Dictionary:
	var menus := _rig.senses.menus
	var seen := menus.observe(_rig.senses.mode())
	var is_captured := PtPointer.is_captured()
	var control := _reach.operated(is_pointer and not is_captured)
	var aim := {"options": seen["options"], "option": _reach.option_at(control, is_pointer)}
	aim["page"] = _rig.senses.dialogue.read().get("text", seen.get("text", ""))
	var drawn := menus.drawn()
	if drawn and not aim["option"]:
		var digit := key.trim_prefix("key:")
		aim["option"] = "menu#%d" % (digit.to_int() - 1 if digit.is_valid_int() else drawn.cursor)
	_field = control if control is LineEdit or control is TextEdit else null
	var things := _reach.at_hand(_rig.walker.size(), _rig.walker.speed(), _changes.scripted)
	_changes.keep_an_eye_on(things)
	aim["things"] = things.map(PtLandmarks.describe)
	return aim


func _note(kind: String, fields: Dictionary) -> void:
	fields.merge({"kind": kind, "frame": _rig.now(), "mode": _rig.senses.mode()})
	fields["position"] = PtJsonData.position(PtPlaces.position_of(_rig.player))
	_beats.append(fields)
