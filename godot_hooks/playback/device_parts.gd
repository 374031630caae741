extends Object
## Rewrites the parts of a recorded step that the run's only device must play in another way.
##
## A click on a button becomes ui_accept, and the other way round. input_sender.gd translates keys.

const PtDevice := preload("../input/device.gd")

const ACCEPT := {"kind": "InputEventAction", "action": "ui_accept", "pressed": true}
const CLICK := {"kind": "InputEventMouseButton", "button_index": 1, "pressed": true}


## Rewrites a step, as run/playback/recorded_steps.py sends it, in place.
static func adapt(step: Dictionary) -> void:
	if not PtDevice.is_limited():
		return
	var click_has_an_action: bool = step["actions"].has("mouse:1")
	for part: Dictionary in step["parts"]:
		for each: Dictionary in [part] + part.get("cycle", []):
			_adapt_part(each, click_has_an_action)
	for paging: Dictionary in step["dialogues"].values():
		if paging.has("spot") and not (PtDevice.has("mouse") or click_has_an_action):
			paging.erase("spot")
			paging["press"] = ACCEPT


static func is_typing(part: Dictionary) -> bool:
	return part.has("node") and not (part.has("at") or part["node"].has("is_button"))


static func _adapt_part(part: Dictionary, click_has_an_action: bool) -> void:
	var spot: Dictionary = part.get("spot", {})
	if is_typing(part) and not PtDevice.has("keyboard"):
		part.erase("inputs")
		part.erase("effect")
	elif PtDevice.has("mouse") and part.get("node", {}).has("is_button"):
		part["spot"] = {"pixel": [0, 0], "node": part["node"], "share": [0.5, 0.5]}
		_press_instead(part, CLICK.merged({"position": [0, 0]}))
	elif not PtDevice.has("mouse") and _is_a_plain_click(part):
		var is_on_a_button: bool = spot.get("node", {}).has("is_button")
		var goes_on: bool = part["kind"] == "page" or spot.has("is_backdrop")
		if is_on_a_button or (goes_on and not click_has_an_action):
			part.merge({"node": spot["node"]} if is_on_a_button else {})
			part.erase("spot")
			_press_instead(part, ACCEPT)


static func _is_a_plain_click(part: Dictionary) -> bool:
	var clicks := func(line: Dictionary) -> bool:
		var input: Dictionary = line.get("input", {})
		var is_left: bool = input.get("kind") == CLICK["kind"] and input["button_index"] == 1
		return is_left or input.get("kind") == "InputEventScreenTouch"
	return part.has("spot") and not part.has("onto") and part.get("inputs", []).any(clicks)


## Replaces a part's input by one press. If it replaces a click, the part's other keys are kept.
static func _press_instead(part: Dictionary, press: Dictionary) -> void:
	var is_kept := func(line: Dictionary) -> bool:
		return not line.has("input") or (press == ACCEPT and not line["input"].has("position"))
	var lines: Array = part["inputs"].filter(is_kept)
	lines.push_front({"frame": 0, "input": press})
	var later := lines.filter(func(line: Dictionary) -> bool: return line["frame"] == 0).size()
	lines.insert(later, {"frame": 1, "input": press.merged({"pressed": false}, true)})
	part.merge({"inputs": lines, "frames": maxf(part["frames"], 2.0)}, true)
