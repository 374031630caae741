extends "playback_component.gd"
## Says whether the game is ready for a part of a step, and whether a part has had its effect.
##
## A part is the twin of Part in model/parts.py.

const PtScreenText := preload("../probes/screen_text.gd")
const PtWaiting := preload("waiting.gd")

## A button with other words is taken only after the old ones have had so long to come.
const REWORDED_AFTER := 90
const UNPAGED_AFTER := 180

## The target of the part that was last asked about, or null.
var target: Node

var _waiting: PtWaiting


func _init(step_player: RefCounted, waiting: PtWaiting) -> void:
	super(step_player)
	_waiting = waiting


## The node that a part is aimed at, as the recording describes it, or {}.
static func aim_of(part: Dictionary) -> Dictionary:
	return part.get("spot", {}).get("node", part.get("node", {}))


## "" if it is ready, and otherwise the twin of Miss in model/parts.py.
func obstacle(part: Dictionary) -> String:
	var lacking := lack(part)
	var open := _waiting.dialogue(part.get("dialogue", []))
	# Words that paging does not move on may be waiting for this very press.
	var changed_roles: Array = part.get("effect", {}).get("roles", [])
	var may_answer := not part.has("at") and open.any(changed_roles.has)
	if may_answer and _waiting.frames_without_news() >= UNPAGED_AFTER:
		return lacking
	return "dialogue" if open and lacking != "elsewhere" else lacking


## The same, as if no dialogue were in the way.
func lack(part: Dictionary) -> String:
	var aim := aim_of(part)
	target = _probes.nodes.find(aim, _waiting.waited() >= REWORDED_AFTER) if aim else null
	if not _is_in(part.get("scenes", [])):
		return "elsewhere"
	if (part["kind"] == "walk" or part.has("at")) and _probes.avatar().is_empty():
		return "held"
	return _state_of(aim, part) if aim and not part["kind"] in ["walk", "page"] else ""


## Whether a later part could be done now.
func is_due(part: Dictionary) -> bool:
	return not part.is_empty() and obstacle(part).is_empty()


## Whether the game still has anything that a part changed when it was recorded.
func can_be_seen(effect: Dictionary, node: Variant) -> bool:
	var is_declared := func(name: String) -> bool: return _probes.value_of(name)["declared"]
	return (
		effect.has("scenes")
		or effect.has("roles")
		or effect.has("has_walked")
		or (effect.has("has_taken") and node != null and PtScreenText.shows(node))
		or effect.get("variables", {}).keys().any(is_declared)
	)


## The present state of all that a part changed when it was recorded.
func state_for(effect: Dictionary, node: Variant) -> Array:
	var values: Array = effect.get("variables", {}).keys().map(_probes.value_of)
	var is_there := is_instance_valid(node) and PtScreenText.shows(node)
	var words: Array = _waiting.words_of(effect.get("roles", []))
	var place: Variant = _probes.place() if effect.has("has_walked") else null
	var typed: String = node.text if is_there and (node is LineEdit or node is TextEdit) else ""
	return [_probes.scenes(), _waiting.seen.keys(), words, values, is_there, place, typed]


## Whether the game is as a part left it in the recording, as far as that lasts.
func has_come_about(effect: Dictionary) -> bool:
	var variables: Dictionary = effect.get("variables", {})
	var others := differences(variables).size()
	return _is_in(effect.get("scenes", [])) and others * 2 <= variables.size()


## The present values of those variables that the game still has, and that are not as recorded.
func differences(variables: Dictionary) -> Dictionary:
	var found := {}
	for name: String in variables:
		var now := _probes.value_of(name)
		var value: Variant = float(now["value"]) if now.get("value") is int else now.get("value")
		if now.get("declared", false) and not is_same(value, variables[name]):
			found[name] = now.get("value")
	return found


## A scene whose file is gone may have any name now.
func _is_in(scenes: Array) -> bool:
	var now := _probes.scenes()
	var fits := func(file: String) -> bool: return file in now or not ResourceLoader.exists(file)
	return scenes.filter(func(file: String) -> bool: return file != "").all(fits)


## What is in the world is only a landmark for a key, but a click needs its target.
func _state_of(aim: Dictionary, part: Dictionary) -> String:
	var is_a_landmark: bool = part.has("at") or part.get("spot", {}).get("is_backdrop", false)
	if target == null:
		return "" if is_a_landmark else "absent"
	if aim.get("shown", true) and not PtScreenText.shows(target):
		return "hidden" if part.get("effect", {}).get("is_plain") or not is_a_landmark else ""
	return "disabled" if target is BaseButton and target.disabled else ""
