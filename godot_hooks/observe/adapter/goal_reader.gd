extends RefCounted
## Converts the adapter's goals(), things() and routines() to the data that Python reads.

const PtAdapter := preload("adapter.gd")
const PtJsonData := preload("../../core/json_data.gd")
const PtLocate := preload("../../core/locate.gd")
const PtTargets := preload("../targets.gd")

const PLACE_GOALS: Array[String] = ["use", "at", "follow", "defeat"]
const GOALS: Array[String] = [
	"use", "at", "follow", "defeat", "choose", "have", "time", "wait", "type", "press", "skill"
]
const GESTURES: Array[String] = ["hand", "verb", "drag", "action"]
const GOAL_KEYS: Array[String] = [
	"label", "area", "needs", "via", "reply", "within", "target", "with"
]
const THING_KEYS: Array[String] = ["node", "name", "area", "to", "avoid", "hand", "verb", "action"]
const OFFER_KEYS: Array[String] = ["needs", "costs", "gives", "once", "do", "via"]
const ROUTINES: Array[String] = ["new_game", "continue", "save", "equip"]
const STEPS: Array[String] = ["press", "choose", "type", "wait"]
const MOST_TARGETS := 40
const MOST_SEARCHED_FOR := 120

var _adapter: PtAdapter
var _described: PtTargets
var _nearest: Callable


## [param nearest] takes targets and a reach, and returns the one with the shortest route, or null.
func _init(adapter: PtAdapter, targets: PtTargets, nearest: Callable) -> void:
	_adapter = adapter
	_described = targets
	_nearest = nearest


## Returns the goals. With [param can_walk], a goal's first target has the shortest route.
func goals(can_walk: bool) -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	var given: Array = _adapter.list("goals")
	for index: int in given.size():
		var place := "goals()[%d]" % index
		var kind := _kind(place, given[index], GOALS)
		if kind.is_empty():
			continue
		var goal := _goal(place, kind, given[index])
		if can_walk and goal["kind"] in ["at", "use"] and not goal["options"].has("drag"):
			_put_the_nearest_first(goal)
		goal["targets"] = goal["targets"].slice(0, MOST_TARGETS)
		if goal["kind"] not in PLACE_GOALS or goal["targets"] or goal.get("area"):
			found.append(goal)
	return found


func things() -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	var given: Array = _adapter.list("things")
	for index: int in given.size():
		var entry: Variant = given[index]
		var fields: Dictionary = entry if typeof(entry) == TYPE_DICTIONARY else {"node": entry}
		var thing := _thing("things()[%d]" % index, fields)
		if not thing.is_empty():
			found.append(thing)
	return found


## Returns each routine's steps by its name, or by "equip:item" where they differ between items.
func routines() -> Dictionary:
	var found := {}
	var given: Dictionary = _adapter.table("routines")
	for routine: String in _adapter.keys_in("routines()", given, ROUTINES):
		var place := 'routines()["%s"]' % routine
		if given[routine] is Dictionary:
			for item: Variant in given[routine]:
				found["%s:%s" % [routine, item]] = _steps(place, given[routine][item])
		else:
			found[routine] = _steps(place, given[routine])
	return found


func _goal(place: String, kind: String, given: Dictionary) -> Dictionary:
	var goal := {"options": {}, "needs": {}, "targets": []}
	var key := '%s["%%s"]' % place
	for field: String in _adapter.keys_in(place, given, GOALS + GOAL_KEYS + GESTURES):
		var value: Variant = _checked(key % field, field, given[field])
		match field:
			"label", "area", "hand", "verb":
				goal[field] = value
			"via", "reply":
				goal["via"] = value
			"needs", "have", "time":
				goal["needs"].merge(value)
			"within", "action", "drag":
				goal["options"][field] = value
	if given.get("with") is Dictionary:
		goal["options"].merge(PtJsonData.data(given["with"]))
	var subject: Variant = given[kind]
	# A TouchScreenButton, or a button that is drawn in the world, is an object to click on.
	if kind == "choose" and is_instance_valid(subject) and (subject is Node2D or subject is Node3D):
		kind = "use"
	elif kind == "use" and _is_on_a_menu(subject) and not given.keys().any(GESTURES.has):
		kind = "choose"
	goal["kind"] = kind
	if kind == "at" and typeof(subject) in [TYPE_STRING, TYPE_STRING_NAME]:
		goal["area"] = subject
	elif kind in PLACE_GOALS:
		goal["targets"] = _targets(key % kind, subject)
	elif kind == "press":
		goal["text"] = _adapter.action_in(key % kind, subject)
	elif kind == "choose" and typeof(subject) in [TYPE_OBJECT, TYPE_NIL]:
		goal["text"] = PtLocate.path_of(subject)
	elif kind in ["choose", "wait", "type", "skill"]:
		goal["text"] = _adapter.text_in(key % kind, subject)
		goal["targets"] = _targets(key % "target", given.get("target"))
	return goal


## Checks and returns the value of one key of a goal or an object. Other keys are left unchanged.
func _checked(place: String, key: String, value: Variant) -> Variant:
	match key:
		"label", "name", "area", "to", "hand", "verb", "do":
			value = _adapter.text_in(place, value)
		"via", "reply":
			value = _adapter.texts_in(place, value)
		"needs", "have", "time", "costs", "gives":
			value = _adapter.amounts_in(place, value)
		"action":
			value = _adapter.action_in(place, value)
		"within":
			value = _adapter.number_in(place, value)
		"avoid", "once":
			value = _adapter.number_in(place, value) != 0
		"drag":
			value = _dragged(place, value)
	return value


## Returns whether the subject is a button on a CanvasLayer, which the player cannot walk to.
func _is_on_a_menu(subject: Variant) -> bool:
	var is_a_button: bool = is_instance_valid(subject) and subject is BaseButton
	return is_a_button and subject.is_inside_tree() and subject.get_canvas_layer_node() != null


## Returns the id of the nearest of the given nodes, or the given text of a button.
func _dragged(place: String, given: Variant) -> String:
	if typeof(given) in [TYPE_STRING, TYPE_STRING_NAME]:
		return given
	var sources := _targets(place, given)
	return sources[0]["id"] if sources else "nothing"


func _targets(place: String, subject: Variant) -> Array[Dictionary]:
	var targets: Array[Dictionary] = []
	for entry: Variant in subject if typeof(subject) >= TYPE_ARRAY else [subject]:
		var target := _target(place, entry)
		if not target.is_empty():
			targets.append(target)
	targets.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a.distance < b.distance)
	return targets.slice(0, MOST_SEARCHED_FOR)


func _put_the_nearest_first(goal: Dictionary) -> void:
	var targets: Array = goal["targets"]
	if targets.size() < 2:
		return
	var subjects := targets.map(func(it: Dictionary) -> Variant: return _described.find(it["id"]))
	var index := subjects.find(_nearest.call(subjects, goal["options"].get("within", 0.0)))
	if index > 0:
		targets.push_front(targets.pop_at(index))


func _target(place: String, entry: Variant) -> Dictionary:
	if typeof(entry) == TYPE_NIL or (typeof(entry) == TYPE_OBJECT and not is_instance_valid(entry)):
		return {}
	if entry is Node and not entry.is_inside_tree():
		return {}
	var target: Dictionary = _described.describe(entry)
	if target.is_empty():
		var problem := "%s is %s, and must be a Node2D, a Node3D, a finite position or null."
		_adapter.complain(problem % [place, PtJsonData.type_of(entry)])
	return target


func _thing(place: String, given: Dictionary) -> Dictionary:
	var key := '%s["%%s"]' % place
	var fields := _adapter.keys_in(place, given, THING_KEYS + OFFER_KEYS)
	var thing := _target(key % "node", given.get("node"))
	if thing.is_empty():
		if not (given.has("name") and given.has("area")):
			return {}
		thing = {"id": str(given["name"]), "present": false}
	fields.erase("node")
	for field: String in fields:
		thing[field] = _checked(key % field, field, given[field])
	return thing


func _steps(place: String, given: Variant) -> Array[Array]:
	var steps: Array[Array] = []
	for step: Variant in given if given is Array else [given]:
		var kind := _kind("A step of " + place, step, STEPS)
		if kind == "press":
			_adapter.action_in("A step of " + place, step[kind])
		if not kind.is_empty():
			steps.append([kind, str(step[kind])])
	return steps


## Returns the one of [param kinds] that is a key of this Dictionary, or "" after a mistake.
func _kind(place: String, given: Variant, kinds: Array[String]) -> String:
	if typeof(given) != TYPE_DICTIONARY:
		var problem := '%s is %s, and must be a Dictionary such as {"%s": ...}.'
		_adapter.complain(problem % [place, PtJsonData.type_of(given), kinds[0]])
		return ""
	var present := kinds.filter(func(kind: String) -> bool: return given.has(kind))
	if present.size() != 1:
		var problem := "%s has the keys %s, and must have exactly one of %s."
		_adapter.complain(problem % [place, PtJsonData.data(given.keys()), JSON.stringify(kinds)])
		return ""
	return present[0]
