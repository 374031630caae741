extends Object
## The device to which the run is limited, if any, and the input that this device could not give.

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

## The missing inputs by [kind, name]. Each mirrors the model in run/device.py.
static var _missing: Dictionary[Array, Dictionary] = {}


## Returns "any", "pad", "keyboard" or "mouse". A replay is never limited, as it repeats all input.
static func chosen() -> String:
	return "any" if PtShared.config.has("replay") else PtShared.config.get("device", "any")


static func is_limited() -> bool:
	return chosen() != "any"


static func has(device: String) -> bool:
	return chosen() in ["any", device]


static func can_make(event: InputEvent) -> bool:
	return not is_limited() or EVENT_CLASSES[chosen()].any(event.is_class)


## Returns the action's first binding on the device, or null.
static func binding_of(action: StringName) -> InputEvent:
	return InputMap.action_get_events(action).filter(can_make).pop_front()


## Records an input that the device could not give. [param kind] is a key of SENTENCES.
static func note_missing(kind: String, name := "", details := {}) -> void:
	var text: String = SENTENCES[kind].format({"device": chosen(), "name": name})
	_missing[[kind, name]] = details.merged({"kind": kind, "name": name, "text": text})
	if kind in ["action", "field"]:
		PtNotes.add("finding", "%s%s." % [text[0].to_upper(), text.substr(1)])


static func forget_missing(kind: String, name: String) -> void:
	_missing.erase([kind, name])


## Returns the inputs that were missing since the last call, as part of an action's evidence.
static func take_evidence() -> Dictionary:
	var evidence := {"lacks": _missing.values()} if _missing else {}
	_missing = {}
	return evidence
