extends RefCounted
## The game's variables, less noise: those of the world's state nodes, of the addons, and of the
## thing that the bot is busy with.

const PtGameTime := preload("../core/game_time.gd")
const PtJsonData := preload("../core/json_data.gd")
const PtNoise := preload("noise.gd")
const PtPlaces := preload("../core/places.gd")
const PtVariables := preload("variables.gd")
const PtWorld := preload("world.gd")

## A key's effect may take this long to show, so until then nothing is quiet.
const AFTERMATH_FRAMES := 45
## After an unexplained change, so many more frames are read to see whether it goes on.
const FOLLOW_UPS := 2
const MOST_LEVEL_NODES := 200
const MOST_PARTS := 40

var _world: PtWorld
var _noise := PtNoise.new()
var _thorough := PtVariables.new(false, true)
## The paths of the game's scripts, once a search has asked for their static variables.
var _scripts: Array[String] = []
var _subject: Variant = null
var _reading := {}
var _read_at := 0
var _is_fresh := false
var _follow_ups := FOLLOW_UPS
var _quiet_from := 0
## Object ids and made-up names count every object that was ever made, the bot's among them.
var _serial_number := RegEx.create_from_string("(?<![\\d.])-?\\d{11,}|(?<=\\w@)\\d+")


func _init(world: PtWorld) -> void:
	_world = world


## Call when the game has run, so that the next reading is a new one.
func age() -> void:
	_is_fresh = false


## Call on every frame. With [param is_due], it reads whether or not anything needs following up.
func watch(is_due: bool) -> void:
	if is_due or _follow_ups > 0:
		read()


## Call while a key other than a direction is down.
func note_press() -> void:
	_quiet_from = PtGameTime.frame() + AFTERMATH_FRAMES


## From now on, the variables of this node and its children are read too.
func include(subject: Variant) -> void:
	if not is_same(subject, _subject):
		_subject = subject
		_is_fresh = false
		_follow_ups = FOLLOW_UPS + 1 if typeof(subject) == TYPE_OBJECT else _follow_ups


## For each holder, its values by name. It must not be changed.
func read() -> Dictionary:
	if _is_fresh:
		return _reading
	var now := PtGameTime.frame()
	var before := _reading
	_reading = _read_all(_world.variables)
	var own := "%s." % PtJsonData.name_of(_world.player)
	var changed := _differences(before, _reading)
	var unexplained := _noise.follow(changed, now - _read_at, _read_at >= _quiet_from, own)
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
		if _noise.has(name) if strictly else _noise.runs(name):
			changed.erase(name)
	return changed


## All but the subject's, by name.
func values(reading := read()) -> Dictionary:
	var all := {}
	for holder: String in reading:
		if not holder.begins_with(":"):
			all.merge(reading[holder])
	for name: String in _noise.names():
		all.erase(name)
	return all


## A hash of [method values].
func digest() -> String:
	return _serial_number.sub(JSON.stringify(values()), "#", true).md5_text()


## The flags of the level's nodes; and where nothing walks about, their counts and words too.
func level_values(reader := _world.variables, most := MOST_LEVEL_NODES) -> Dictionary:
	var kept := [TYPE_BOOL] if _world.player != null else [TYPE_BOOL, TYPE_INT, TYPE_STRING]
	return _only(
		_read_the_level(reader, most), func(it: Variant) -> bool: return typeof(it) in kept
	)


## Every whole number that the game keeps. An animated value is seldom one.
func counts() -> Dictionary:
	return _only(values().merged(_read_the_level(_world.variables, MOST_LEVEL_NODES)), _is_whole)


## What a search tells states apart by: the "variables", with those past the usual limits and the
## static ones; the names of any that are "unread" even so; and whether the scene "has_scripts".
func whole() -> Dictionary:
	var all := values(_read_all(_thorough))
	if _scripts.is_empty():
		_list_scripts("res://")
	for path: String in _scripts.filter(ResourceLoader.has_cached):
		_thorough.read(load(path), path.trim_prefix("res://"), all)
	# Noise is not watched for this far, and a fraction is mostly a timer.
	all = _only(all, func(it: Variant) -> bool: return not it is float or _is_whole(it))
	var nodes := _level_nodes()
	all.merge(values().merged(level_values(_thorough, nodes.size())))
	nodes.append(_world.tree.current_scene)
	var has_scripts := nodes.any(
		func(it: Node) -> bool: return it == null or it.get_script() != null
	)
	return {"variables": all, "unread": _thorough.unread.keys(), "has_scripts": has_scripts}


func _is_whole(value: Variant) -> bool:
	return value is int or (value is float and value == roundf(value))


func _list_scripts(folder: String) -> void:
	for name: String in ResourceLoader.list_directory(folder):
		if name.ends_with(".gd"):
			_scripts.append(folder + name)
		elif name.ends_with("/") and name != "addons/" and not name.begins_with("."):
			_list_scripts(folder + name)


## The engine's names for copies, which hold an "@", differ from run to run.
func _only(all: Dictionary, is_kept: Callable) -> Dictionary:
	for name: String in all.keys():
		if "@" in name or not is_kept.call(all[name]):
			all.erase(name)
	return all


## Each is named as "$path.variable".
func _read_the_level(reader: PtVariables, most: int) -> Dictionary:
	var all := {}
	for node: Node in _level_nodes().filter(_may_keep_the_story).slice(0, most):
		reader.read(node, "$" + PtPlaces.path_of(node), all)
	return all


func _level_nodes() -> Array:
	var scene := _world.tree.current_scene
	return scene.find_children("*", "", true, false) if scene else []


func _may_keep_the_story(node: Node) -> bool:
	var script: Script = node.get_script()
	if script == null or script.resource_path.begins_with("res://addons/"):
		return false
	var is_the_players := _world.player != null and _world.player.is_ancestor_of(node)
	return not (node is PhysicsBody2D or node is PhysicsBody3D or is_the_players)


func _read_all(reader: PtVariables) -> Dictionary:
	var reading := {}
	for named: Array in _world.state_nodes():
		_read_into(reading, reader, named[0], named[1])
	var told := _world.addons.variables(reader)
	for holder: String in told:
		reading.get_or_add(holder, {}).merge(told[holder], true)
	if is_instance_valid(_subject) and _subject is Node and _subject.is_inside_tree():
		var id := PtPlaces.path_of(_subject)
		_read_into(reading, reader, ":" + id, _subject)
		for part: Node in _subject.get_children().slice(0, MOST_PARTS):
			_read_into(reading, reader, ":" + id.path_join(PtJsonData.name_of(part)), part)
	return reading


func _read_into(reading: Dictionary, reader: PtVariables, holder: String, node: Node) -> void:
	if node.get_script() != null:
		reader.read(node, holder.trim_prefix(":"), reading.get_or_add(holder, {}))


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
