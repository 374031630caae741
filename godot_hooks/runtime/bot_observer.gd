extends "observer.gd"
## An observer that adds what the bot decides by: goals, objects, the screen and the variables.

const PtGoalReader := preload("../observe/adapter/goal_reader.gd")
const PtInputSender := preload("../input/input_sender.gd")
const PtRig := preload("../skills/rig.gd")
const PtSenses := preload("../observe/senses.gd")

const MOST_LABELS := 60
const MOST_HOTSPOTS := 24
const WANTED_UI_ACTIONS: Array[StringName] = [
	&"ui_accept", &"ui_cancel", &"ui_left", &"ui_right", &"ui_up", &"ui_down"
]

## The answer of the adapter's controls().
var controls: Dictionary = {}

var _rig: PtRig
var _senses: PtSenses
var _goals: PtGoalReader
var _last_actions := {}


func _init(rig: PtRig) -> void:
	super(rig.senses.world)
	_rig = rig
	_senses = rig.senses
	_goals = PtGoalReader.new(rig.adapter, _senses.targets, _nearest)


func mode(fresh := false) -> String:
	return _senses.mode(fresh)


func observe() -> Dictionary:
	# The walker is half of the hooks, and is compiled only for a game that has a player.
	var walks := _rig.player != null
	_senses.targets.begin(_rig.walker.speed() if walks else 1.0)
	var seen: Dictionary = super()["observation"]
	seen["goals"] = _goals.goals(seen["mode"] == "world")
	seen["things"] = _goals.things()
	seen["routines"] = _goals.routines()
	seen.merge(_senses.menus.observe(seen["mode"]))
	seen.merge(_senses.dialogue.read(), true)
	var movement: String = _rig.walker.describe().get("movement", "") if walks else ""
	if not movement in ["", "click"] and _world.is_played_by_pointer():
		_world.players.adopt(_rig.player)
	seen["pointing"] = movement == "click" or not walks or _world.is_played_by_pointer()
	if seen["mode"] == "world" and (walks or _world.is_played_by_pointer()):
		_add_the_world(seen)
	if not walks and seen["mode"] in ["world", "menu"]:
		seen["drop_zones"] = _describe(_world.clickables.drop_zones())
	seen["hotspots"] = _describe(_world.clickables.all().slice(0, MOST_HOTSPOTS))
	if seen["mode"] in ["busy", "menu"]:
		_senses.screen.count_new_content(seen["stage"])
	seen["sights"] = _senses.screen.sights
	var variables := _senses.state.digest()
	seen["digest"] = str([variables, seen["stage"], seen["position"]]).md5_text().left(12)
	return {"observation": seen, "facts": _facts(variables, movement)}


func _describe(nodes: Array) -> Array:
	return nodes.map(_senses.targets.describe).filter(func(it: Dictionary) -> bool: return it != {})


func _nearest(targets: Array, within: float) -> Variant:
	return _rig.walker.nearest(targets, within) if _rig.player != null else null


func _add_the_world(seen: Dictionary) -> void:
	var discovery := _senses.discovery
	seen["focus"] = PtLocate.path_of(_rig.adapter.node("focus"))
	seen["passable"] = _rig.walker.passable() if _rig.player != null else []
	var needs_to_explore: bool = seen["goals"].is_empty() and not _rig.guidance.knows_the_way
	seen["surveyed"] = needs_to_explore or discovery.wanted_in_stage == seen["stage"]
	discovery.search(seen["surveyed"])
	if seen["surveyed"]:
		var listed: Array = seen["things"].map(func(it: Dictionary) -> String: return it["id"])
		seen["things"].append_array(discovery.things(listed))


func _facts(variables: String, movement: String) -> Dictionary:
	return {
		"found_nodes": _senses.discovery.take_found_nodes(),
		"inputs": _changed_inputs(),
		"labels": _senses.screen.texts().slice(-MOST_LABELS),
		"page_key": _world.addons.key_for(_senses.dialogue.line()),
		"button_has_focus": _world.tree.root.gui_get_focus_owner() is BaseButton,
		"level": _world.level(),
		"movement": movement,
		"world": str([variables, _senses.discovery.gone()]).md5_text(),
	}


## Returns the fields of Inputs in core/facts.py, or null if they are the same as at the last call.
func _changed_inputs() -> Variant:
	var actions := {}
	for action: StringName in InputMap.get_actions():
		if action in WANTED_UI_ACTIONS or not action.begins_with("ui_"):
			actions[action] = PtInputSender.bindings_of(action).map(_name_of_binding)
	if actions == _last_actions:
		return null
	_last_actions = actions
	return {"actions": actions, "told": PtJsonData.data(controls)}


func _name_of_binding(event: InputEvent) -> String:
	if event is InputEventKey:
		var modifiers := OS.get_keycode_string(event.get_modifiers_mask() | KEY_A).left(-1)
		return "key:" + modifiers + OS.get_keycode_string(PtInputSender.code_of(event))
	if event is InputEventMouseButton:
		return "mouse:%d" % event.button_index
	var is_from_a_pad := event is InputEventJoypadButton or event is InputEventJoypadMotion
	return PtInputSender.key_of(event) if is_from_a_pad else event.as_text()
