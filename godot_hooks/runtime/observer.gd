extends RefCounted
## Puts together what Python is told after each step: the twins of Observation and Facts.

const PtInputMap := preload("../observe/input_map.gd")
const PtJsonData := preload("../core/json_data.gd")
const PtPlaces := preload("../core/places.gd")
const PtRig := preload("../skills/rig.gd")
const PtSenses := preload("../observe/senses.gd")
const PtWants := preload("../observe/adapter/wants.gd")

const MOST_LABELS := 60

## The adapter's controls().
var controls: Dictionary = {}

var _rig: PtRig
var _senses: PtSenses
var _wants: PtWants
var _input_map := PtInputMap.new()
var _gameplay_began := -1


func _init(rig: PtRig) -> void:
	_rig = rig
	_senses = rig.senses
	_wants = PtWants.new(rig.adapter, _senses.targets)
	_wants.nearest = rig.walker.nearest


func note_frame() -> void:
	if _gameplay_began < 0 and (_rig.player != null or _senses.mode() == "world"):
		_gameplay_began = _rig.now()


## {"observation", "facts"}.
func observe() -> Dictionary:
	var world := _senses.world
	_senses.targets.begin(_rig.walker.speed())
	var seen := {"frame": _rig.now(), "stage": world.stage(), "area": world.area()}
	seen["scene"] = world.scene(_rig.player)
	seen["mode"] = _senses.mode(true)
	seen["paused"] = _rig.tree.paused
	seen["gameplay_frames"] = 0 if _gameplay_began < 0 else _rig.now() - _gameplay_began
	seen["position"] = PtJsonData.position(PtPlaces.position_of(_rig.player))
	seen.merge(_from_the_adapter())
	seen.merge(_senses.menus.observe(seen["mode"]))
	seen.merge(_senses.dialogue.read(), true)
	var walks_by_click: bool = _rig.walker.describe().get("movement") == "click"
	seen["pointing"] = walks_by_click or _rig.player == null or world.is_played_by_pointer()
	if seen["mode"] == "world" and (_rig.player != null or world.is_played_by_pointer()):
		_add_the_world(seen)
	if _rig.player == null and seen["mode"] in ["world", "menu"]:
		var zones := world.drop_zones.all().map(_senses.targets.describe)
		seen["drop_zones"] = zones.filter(func(it: Dictionary) -> bool: return not it.is_empty())
	var variables := _senses.state.digest()
	seen["digest"] = str([variables, seen["stage"], seen["position"]]).md5_text().left(12)
	return {"observation": seen, "facts": _facts(variables)}


func _from_the_adapter() -> Dictionary:
	var adapter := _rig.adapter
	var told := {}
	for method: String in ["chapter", "quest", "hand"]:
		told[method] = adapter.text(method)
	for method: String in ["items", "meters", "clock"]:
		told[method] = adapter.amounts(method)
	told["facts"] = PtJsonData.data(adapter.table("facts"))
	told["goals"] = _wants.goals(_senses.mode() == "world")
	told["things"] = _wants.things()
	told["routines"] = _wants.routines()
	return told


func _add_the_world(seen: Dictionary) -> void:
	var discovery := _senses.discovery
	seen["focus"] = PtPlaces.path_of(_rig.adapter.node("focus"))
	seen["passable"] = _rig.walker.passable()
	var is_lost: bool = seen["goals"].is_empty() and not _rig.guidance.knows_the_way
	seen["surveyed"] = is_lost or discovery.wanted_in_stage == seen["stage"]
	discovery.search(seen["surveyed"])
	if seen["surveyed"]:
		var listed: Array = seen["things"].map(func(it: Dictionary) -> String: return it["id"])
		seen["things"].append_array(discovery.things(listed))


func _facts(variables: String) -> Dictionary:
	var dialogue := _senses.dialogue
	return {
		"sightings": _senses.discovery.take_sightings(),
		"inputs": _input_map.news(controls),
		"labels": _senses.screen.texts().slice(-MOST_LABELS),
		"page_key": dialogue.addons.key_for(dialogue.line()),
		"button_has_focus": _rig.tree.root.gui_get_focus_owner() is BaseButton,
		"movement": _rig.walker.describe().get("movement", ""),
		"world": str([variables, _senses.discovery.gone()]).md5_text(),
	}
