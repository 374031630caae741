extends "clip.gd"
## Lets a person or a recording play, and notes what each press was aimed at and what changed.
##
## The notes are the twins of Note in recording/notes.py. What they add up to is left to Python.

const PtAims := preload("../recording/aims.gd")
const PtDice := preload("../stand_ins/calls/dice.gd")
const PtEventCodec := preload("../input/event_codec.gd")
const PtHands := preload("../input/hands.gd")
const PtJsonData := preload("../core/json_data.gd")
const PtMovements := preload("../recording/movements.gd")
const PtPointer := preload("../stand_ins/calls/pointer.gd")
const PtProbes := preload("../probes/probes.gd")
const PtScreenText := preload("../probes/screen_text.gd")
const PtSecrets := preload("../core/secrets.gd")

const LOOK_FRAMES := 4
## Reading all variables is slow. It is done at each press, so long after it, and otherwise seldom.
const VARIABLES_AFTER := 20
const VARIABLES_EVERY := 60
const PANEL_FRAMES := 15
## Looking for pictures is slow, and only those round the ending matter.
const LAST_INPUTS := 40
const PICTURES: Array[String] = ["TextureRect", "Sprite2D", "AnimatedSprite2D", "VideoStreamPlayer"]

## Presses are noted, and with "changes" all else too. With "movements", only those are added up.
## With "person", it ends early to show a new step.
@export var purpose := ""
@export var avatars: Array = []

var _probes: PtProbes
var _aims: PtAims
var _movements: PtMovements
var _notes: Array[Dictionary] = []
var _down: Dictionary[String, bool] = {}
var _seen := {}
var _reading := {}
var _last := {}
var _near := []
var _pressed_at := 0
## Whether the last input moved the pointer, and did so just now.
var _has_pointed := false
var _pointed_at := 0
var _codec := PtEventCodec.new()
var _presses := {}
var _carried: Variant


func _init(rig: PtRig) -> void:
	super(rig)
	_probes = rig.probes()
	_aims = PtAims.new(_probes)
	_movements = PtMovements.new(rig.tree)
	rig.tree.root.window_input.connect(_hear)


func run() -> PtOutcome:
	_rig.firm = true
	_next = 0
	_probes.know_avatars(avatars)
	# A walkthrough may have led here, and the new steps' random numbers go by their own frames.
	PtDice.set_back(0)
	for frame: int in roundi(seconds * PtPlaces.FPS):
		_watch(_next < inputs.size() and inputs[_next]["frame"] <= frame, frame)
		_give_input(frame)
		await _rig.keep_time()
		if purpose == "person" and frame >= PANEL_FRAMES and not _notes.is_empty():
			break
	if purpose == "movements":
		var sums := {"movements": _movements.totals(), "presses": _presses}
		_notes.append(sums.merged({"kind": "movements", "frame": _rig.now()}))
	elif purpose == "changes":
		_look(true, true)
	return PtOutcome.new()


func acts_after_deferred_calls() -> bool:
	return true


func take_notes() -> Array[Dictionary]:
	var taken := _notes
	_notes = []
	return taken


func _watch(has_input: bool, frame: int) -> void:
	if purpose == "movements" and _rig.now() % PtMovements.LOOK_FRAMES == 0:
		_movements.look(_down.keys().filter(func(it: String) -> bool: return not "mouse" in it))
	if purpose != "changes":
		return
	var begins := has_input and _has_a_press(frame)
	_pressed_at = _rig.now() if begins else _pressed_at
	if begins or _rig.now() % LOOK_FRAMES == 0 or _last.is_empty():
		var is_soon_after := (
			(_rig.now() - _pressed_at) / LOOK_FRAMES == VARIABLES_AFTER / LOOK_FRAMES
		)
		_look(
			begins or is_soon_after or _rig.now() % VARIABLES_EVERY == 0, begins or _last.is_empty()
		)


## Whether a press or a milestone is due on this frame.
func _has_a_press(frame: int) -> bool:
	var index := _next
	while index < inputs.size() and inputs[index]["frame"] <= frame:
		var fields: Dictionary = inputs[index].get("input", {})
		var event := _codec.decode(fields)
		var is_new := event != null and PtHands.is_down(event) and not event.is_echo()
		# A stick goes on sending events while it is tilted.
		if event is InputEventJoypadMotion and _down.has(PtHands.key_of(event)):
			is_new = false
		if is_new or inputs[index].has("mark") or fields.get("kind") == PtSecrets.KIND:
			return true
		index += 1
	return false


func _look(with_variables: bool, is_needed: bool) -> void:
	var seen := _probes.screen.look()
	var news := _screen_changes(seen)
	var things := _aims.near(_rig.now() - _pressed_at <= VARIABLES_AFTER)
	var now := {"scenes": _probes.scenes(), "place": PtJsonData.position(_probes.place())}
	now.merge(
		{"near": things.map(PtPlaces.path_of), "hovered": PtPlaces.path_of(_probes.hovered())}
	)
	for name: String in now:
		if not _last.has(name) or now[name] != _last[name]:
			news[name] = now[name]
	_last = now
	if news.has("scenes"):
		news["uids"] = now["scenes"].map(_uid_of)
	if news.has("hovered") and not PtPointer.is_captured():
		news["spot"] = _aims.spot_at(PtPointer.position())
	news.erase("hovered")
	if _has_pointed and news.has("labels"):
		news["has_pointed"] = true
	_has_pointed = _has_pointed and _rig.now() - _pointed_at <= LOOK_FRAMES
	if news.has("near") or is_needed:
		news["near"] = things.map(_probes.nodes.describe)
	news.merge(_what_went(things))
	if with_variables or news.has("scenes") or news.has("went"):
		var changes := _variable_changes()
		if changes or news or is_needed:
			news["variables"] = changes
	if is_needed:
		news["picture"] = _largest_picture() if _next >= inputs.size() - LAST_INPUTS else null
	if news or is_needed:
		var common := {
			"kind": "look", "frame": _rig.now(), "fingerprint": _probes.fingerprint(seen)
		}
		_notes.append(common.merged(news))


func _screen_changes(seen: Dictionary) -> Dictionary:
	var words := {}
	var labels := {}
	for role: String in _seen.merged(seen) if seen != _seen else {}:
		if seen.get(role) != _seen.get(role):
			words[role] = seen.get(role)
	for node: Node in _probes.screen.nodes() if words else []:
		var role := _probes.screen.role_of(node)
		if seen.has(role) and not _seen.has(role):
			labels[role] = _probes.nodes.describe(node)
	_seen = seen
	return {"words": words, "labels": labels} if words else {}


## Those of the nodes that were near at the last look which have gone, while the avatar has not.
func _what_went(things: Array) -> Dictionary:
	var has_gone := func(id: String) -> bool:
		var node := PtPlaces.node_at(_rig.tree, id)
		return node == null or not PtScreenText.shows(node)
	var went := _near.filter(has_gone)
	_near = things.filter(PtScreenText.shows).map(PtPlaces.path_of)
	return {"went": went} if went else {}


func _variable_changes() -> Dictionary:
	_rig.senses.state.age()
	var before := _reading
	_reading = _rig.senses.state.read()
	return _rig.senses.state.changes_since(before, false)


func _largest_picture() -> Variant:
	var largest: Node = null
	var most := 0.0
	for type: String in PICTURES:
		for node: Node in _rig.tree.root.find_children("*", type, true, false):
			var size: Vector2 = node.size if node is Control else Vector2.ONE
			size = node.get_rect().size * node.global_scale if node is Sprite2D else size
			if absf(size.x * size.y) > most and PtScreenText.shows(node):
				most = absf(size.x * size.y)
				largest = node
	return _probes.nodes.describe(largest) if largest != null else null


static func _uid_of(file: String) -> String:
	var uid := ResourceLoader.get_resource_uid(file) if file else ResourceUID.INVALID_ID
	return "" if uid == ResourceUID.INVALID_ID else ResourceUID.id_to_text(uid)


## The game's own handlers come after this one, so it sees the game as the press found it.
func _hear(event: InputEvent) -> void:
	var key := PtHands.key_of(event)
	# A game may make events of its own, and a person's are for the panel while it asks something.
	var is_theirs := purpose == "person" and not _rig.tree.root.gui_disable_input
	var is_ours := is_theirs or event.has_meta(PtHands.MARK)
	_has_pointed = event is InputEventMouseMotion and not PtPointer.is_captured()
	_pointed_at = _rig.now()
	if key.is_empty() or event.is_echo() or not is_ours:
		return
	var is_down := PtHands.is_down(event)
	if event is InputEventJoypadMotion:
		var other := key.left(-1) + ("-" if key.ends_with("+") else "+")
		if _down.erase(other) and purpose != "movements":
			_note_press(event, other, false)
	if is_down == _down.has(key):
		return
	_down.erase(key)
	if is_down:
		_down[key] = true
		_presses[key] = _codec.encode(event)
		if event is InputEventJoypadMotion:
			_presses[key]["axis_value"] = signf(event.axis_value)
	if purpose != "movements":
		_note_press(event, key, is_down)
	elif event is InputEventMouseButton or event is InputEventScreenTouch:
		_movements.note_button(event.position, is_down)


func _note_press(event: InputEvent, key: String, is_down: bool) -> void:
	var note := {"kind": "press" if is_down else "release", "frame": _rig.now() - 1, "key": key}
	note["input"] = _presses.get(key, {})
	var focus := _probes.focused()
	if event is InputEventMouseButton or event is InputEventScreenTouch:
		if not PtPointer.is_captured():
			note["spot"] = _aims.spot_at(event.position, null if is_down else _carried)
			var id: String = note["spot"].get("node", {}).get("id", "")
			var pressed := PtPlaces.node_at(_rig.tree, id)
			_carried = null if pressed is Slider or pressed is BaseButton else pressed
	elif is_down and (focus is LineEdit or focus is TextEdit):
		note["focus"] = _probes.nodes.describe(focus)
		note["secret"] = PtSecrets.variable_for(focus) if focus.get("secret") == true else ""
	elif is_down and focus is BaseButton and event.is_action("ui_accept"):
		note["focus"] = _probes.nodes.describe(focus)
	var own := func(it: String) -> bool:
		return event.is_action(it, true) and not it.begins_with("ui_")
	note["actions"] = InputMap.get_actions().filter(own)
	_notes.append(note)
