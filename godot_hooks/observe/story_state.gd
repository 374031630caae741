extends RefCounted
## The game's variables, less noise: those of the autoloads, the scene's root, the plain nodes under
## them, the addons, the player, and the thing that the bot is busy with.

const PtAddons := preload("addons/addons.gd")
const PtErrors := preload("../core/errors.gd")
const PtJsonData := preload("../core/json_data.gd")
const PtNoise := preload("noise.gd")
const PtPlaces := preload("../core/places.gd")
const PtVariables := preload("variables.gd")
const PtWorld := preload("world.gd")

## A key's effect may take this long to show, so until then nothing is quiet.
const AFTERMATH_FRAMES := 45
## After an unexplained change, so many more frames are read to see whether it goes on.
const FOLLOW_UPS := 2
const MOST_HELPERS := 24
const MOST_PARTS := 40

var noise := PtNoise.new()

var _world: PtWorld
var _addons: PtAddons
var _variables: PtVariables
var _subject: Variant = null
var _reading := {}
var _read_at := 0
var _is_fresh := false
var _follow_ups := FOLLOW_UPS
var _quiet_from := 0
## Object ids and made-up names count every object that was ever made, the bot's among them.
var _serial_number := RegEx.create_from_string("(?<![\\d.])-?\\d{11,}|(?<=\\w@)\\d+")


func _init(world: PtWorld, addons: PtAddons, errors: PtErrors) -> void:
	_world = world
	_addons = addons
	_variables = PtVariables.new(errors, false)


## The game has run since the last reading.
func age() -> void:
	_is_fresh = false


## Call on every frame. With [param is_due], it reads whether or not anything needs following up.
func watch(is_due: bool) -> void:
	if is_due or _follow_ups > 0:
		read()


## A key other than a direction is down.
func note_press() -> void:
	_quiet_from = Engine.get_process_frames() + AFTERMATH_FRAMES


## From now on, the variables of this node and its children are read too.
func attend_to(subject: Variant) -> void:
	if not is_same(subject, _subject):
		_subject = subject
		_is_fresh = false
		_follow_ups = FOLLOW_UPS + 1 if typeof(subject) == TYPE_OBJECT else _follow_ups


## For each holder, its values by name. It must not be changed.
func read() -> Dictionary:
	if _is_fresh:
		return _reading
	var now := Engine.get_process_frames()
	var before := _reading
	_reading = _read_all()
	var own := "%s." % PtJsonData.name_of(_world.player)
	var changed := _differences(before, _reading)
	var unexplained := noise.follow(changed, now - _read_at, _read_at >= _quiet_from, own)
	if now > _read_at:
		_follow_ups = FOLLOW_UPS if unexplained and _follow_ups == 0 else maxi(_follow_ups - 1, 0)
	_read_at = now
	_is_fresh = true
	return _reading


## "name": [before, after] for each change since an earlier reading that is no noise.
## Unless [param strictly], only what runs on from frame to frame counts as noise.
func changes_since(earlier: Dictionary, strictly := true) -> Dictionary:
	var changed := _differences(earlier, read())
	for name: String in changed.keys():
		if noise.has(name) if strictly else noise.runs(name):
			changed.erase(name)
	return changed


## All but the subject's, by name.
func values() -> Dictionary:
	var all := {}
	var reading := read()
	for holder: String in reading:
		if not holder.begins_with(":"):
			all.merge(reading[holder])
	for name: String in noise.names():
		all.erase(name)
	return all


## The nodes that a node's variables point to.
func nodes_named_by(holder: Node) -> Array:
	return _variables.nodes_in(holder)


## One word for [method values].
func digest() -> String:
	return _serial_number.sub(JSON.stringify(values()), "#", true).md5_text()


## The nodes that are read, by the name that their variables begin with.
func holders() -> Dictionary:
	var nodes := {}
	_visit_holders(func(name: String, node: Node) -> void: nodes.get_or_add(name, node))
	return nodes


## The variables that an addon keeps under this name.
func of_addons(holder: String) -> Dictionary:
	var values := {}
	var told := _addons.variables()
	for name: String in told:
		if name.get_slice(".", 0) == holder:
			_variables.read_value(told[name], name, values)
	return values


func _visit_holders(visit: Callable) -> void:
	for node: Node in _world.tree.root.get_children():
		var name: String = PtJsonData.name_of(node)
		if _addons.owns(node):
			continue
		visit.call(name, node)
		for helper: Node in _helpers_of(node):
			visit.call(name.path_join(PtJsonData.name_of(helper)), helper)
	if _world.player != null:
		visit.call(PtJsonData.name_of(_world.player), _world.player)


func _read_all() -> Dictionary:
	var reading := {}
	_visit_holders(func(name: String, node: Node) -> void: _read_into(reading, name, node, name))
	var told := _addons.variables()
	for name: String in told:
		_variables.read_value(told[name], name, reading.get_or_add(name.get_slice(".", 0), {}))
	if is_instance_valid(_subject) and _subject is Node and _subject.is_inside_tree():
		var id := PtPlaces.path_of(_subject)
		_read_into(reading, ":" + id, _subject, id)
		for part: Node in _subject.get_children().slice(0, MOST_PARTS):
			var path := id.path_join(PtJsonData.name_of(part))
			_read_into(reading, ":" + path, part, path)
	return reading


func _read_into(reading: Dictionary, holder: String, node: Node, name: String) -> void:
	if node.get_script() != null:
		_variables.read(node, name, reading.get_or_add(holder, {}))


## Managers are often plain nodes under an autoload or the scene's root.
func _helpers_of(node: Node) -> Array[Node]:
	var helpers: Array[Node] = []
	for index: int in mini(node.get_child_count(), MOST_HELPERS * 2):
		var child := node.get_child(index)
		if child.get_class() == "Node" and helpers.size() < MOST_HELPERS:
			helpers.append(child)
	return helpers


## A holder that came or went is no change of value.
func _differences(before: Dictionary, after: Dictionary) -> Dictionary:
	var changed := {}
	for holder: String in after:
		var new: Dictionary = after[holder]
		var old: Dictionary = before.get(holder, new)
		for name: String in {} if old == new else new.merged(old):
			if not is_same(old.get(name), new.get(name)):
				changed[name] = [old.get(name), new.get(name)]
	return changed
