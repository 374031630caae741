extends Object
## The only device that the run may use, if it is limited to one, and what that device has lacked.

const PtNotes := preload("../core/notes.gd")
const PtShared := preload("../core/shared.gd")

const EVENT_CLASSES := {
	"pad": ["InputEventJoypadButton", "InputEventJoypadMotion"],
	"keyboard": ["InputEventKey"],
	"mouse": ["InputEventMouse"],
}
const SENTENCES := {
	"action": 'the action "{name}" has no {device} binding',
	"key": '"{name}" is in no input action, so the {device} has nothing in its place',
	"pointer": "the {device} cannot move the pointer",
	"focus": 'the {device} cannot bring the focus to "{name}"',
	"field": 'the {device} cannot fill the text field "{name}"',
}

## By their kind and name, the twins of Lack in run/device.py.
static var _lacks: Dictionary[Array, Dictionary] = {}


## "any", "pad", "keyboard" or "mouse". A replay gives what was given, a person's input included.
static func chosen() -> String:
	return "any" if PtShared.config.has("replay") else PtShared.config.get("device", "any")


static func is_limited() -> bool:
	return chosen() != "any"


static func has(device: String) -> bool:
	return chosen() in ["any", device]


static func can_make(event: InputEvent) -> bool:
	return not is_limited() or EVENT_CLASSES[chosen()].any(event.is_class)


## The action's first binding on the device, or null.
static func binding_of(action: StringName) -> InputEvent:
	return InputMap.action_get_events(action).filter(can_make).pop_front()


## [param kind] is a key of SENTENCES.
static func note_lack(kind: String, name := "", details := {}) -> void:
	var text: String = SENTENCES[kind].format({"device": chosen(), "name": name})
	_lacks[[kind, name]] = details.merged({"kind": kind, "name": name, "text": text})
	if kind in ["action", "field"]:
		PtNotes.tell("finding", "%s%s." % [text[0].to_upper(), text.substr(1)])


static func forget_lack(kind: String, name: String) -> void:
	_lacks.erase([kind, name])


## The lacks since the last call, as a part of an action's evidence.
static func take_evidence() -> Dictionary:
	var evidence := {"lacks": _lacks.values()} if _lacks else {}
	_lacks = {}
	return evidence
