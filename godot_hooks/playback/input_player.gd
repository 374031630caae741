extends RefCounted
## Sends recorded input to the game, and keeps track of which of its keys are down.

const PtActor := preload("../input/basic_actor.gd")
const PtClock := preload("../stand_ins/calls/clock.gd")
const PtEventCodec := preload("../input/event_codec.gd")
const PtInputSender := preload("../input/input_sender.gd")
const PtRandom := preload("../stand_ins/calls/random.gd")

## How far the pointer is from where it was in the recording, since its target has moved.
var offset := Vector2.ZERO
## Where the last event put the pointer, in the recording's pixels.
var pixel := Vector2.INF
## The input actions that each key had in the recording.
var actions := {}

var _actor: PtActor
var _codec := PtEventCodec.new()
var _down: Dictionary[String, Dictionary] = {}


func _init(actor: PtActor) -> void:
	_actor = actor


## Gives the game the random numbers that it had from this frame of the recording on.
func use_seeds_of(frame: int) -> void:
	PtRandom.set_back(_actor.now() - frame)


## Plays one line of a recording.
func give(line: Dictionary) -> void:
	if line.has("input"):
		send(line["input"])
	elif line.has("window"):
		_actor.hands.resize_window(line["window"])
	for _passed: int in int(line.get("hold_msec", 0)):
		PtClock.delay_msec(1)


func send(fields: Dictionary) -> void:
	var moved := fields
	if fields.has("position"):
		pixel = Vector2(fields["position"][0], fields["position"][1])
	if offset and fields.has("position"):
		var to := [fields["position"][0] + offset.x, fields["position"][1] + offset.y]
		moved = fields.merged({"position": to, "global_position": to}, true)
	var event := _codec.decode(moved)
	var key := PtInputSender.key_or_action_of(event) if event != null else ""
	var action := _rebound_action(event, actions.get(key, []))
	if event == null:
		_actor.hands.replay(moved)
	elif action.is_empty():
		_actor.hands.send(event)
	elif PtInputSender.is_down(event):
		_actor.hands.hold(action)
	else:
		_actor.hands.release(action)
	key = key.trim_suffix("+").trim_suffix("-")
	if key and PtInputSender.is_down(event):
		_down[key] = fields
	else:
		_down.erase(key)


## Keeps exactly these presses down.
func hold_only(presses: Array) -> void:
	for fields: Dictionary in _down.values():
		if not presses.any(_is_same_key.bind(fields)):
			send(fields.merged({"pressed": false, "axis_value": 0.0, "echo": false}, true))
	for fields: Dictionary in presses:
		if not _down.values().any(_is_same_key.bind(fields)):
			send(fields)


## Returns whether no key or button is down.
func is_idle() -> bool:
	return _down.is_empty()


## Moves the pointer to a pixel of the window.
func point_at(to: Vector2) -> void:
	var place := [to.x - offset.x, to.y - offset.y]
	var buttons := int(Input.get_mouse_button_mask())
	var motion := {"kind": "InputEventMouseMotion", "button_mask": buttons}
	send(motion.merged({"position": place, "global_position": place}))


## Returns the action that a key was pressed for, if that has been rebound since, or else "".
func _rebound_action(event: InputEvent, were: Array) -> String:
	var known := were.filter(_actor.hands.can)
	return "" if known.is_empty() or known.any(event.is_action) else known[0]


static func _is_same_key(one: Dictionary, other: Dictionary) -> bool:
	for name: String in ["kind", "keycode", "physical_keycode", "button_index", "axis"]:
		if one.get(name) != other.get(name):
			return false
	return signf(one.get("axis_value", 0.0)) == signf(other.get("axis_value", 0.0))
