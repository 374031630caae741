extends RefCounted
## Finds the line of dialogue on screen: from the adapter, an addon's label, or a likely label.

const PtRig := preload("../rig.gd")
const PtScreen := preload("screen.gd")
const PtShapes := preload("../adapter/shapes.gd")

enum PtRole { NONE, LINE, SPEAKER, ADDON }

const DIALOGIC_TEXT := &"dialogic_dialog_text"

var _rig: PtRig
var _screen: PtScreen
var _roles: Dictionary[int, PtRole] = {}
var _learned: Dictionary[String, bool] = {}
var _idle: Dictionary[int, String] = {}
var _box := RegEx.create_from_string("(?i)dialog|balloon|text_?box|speech|conversation|message_?box")
var _speaker := RegEx.create_from_string("(?i)name|speaker|character|who")
var _aside := RegEx.create_from_string("(?i)prompt|hint|indicator|history")


func _init(rig: PtRig, screen: PtScreen) -> void:
	_rig = rig
	_screen = screen


func is_open() -> bool:
	if _rig.adapter.has("dialogue"):
		return not _rig.adapter.table("dialogue").is_empty()
	return line() != null


## {"speaker", "text"}, or {} when nobody is speaking.
func read() -> Dictionary:
	var said := {}
	if _rig.adapter.has("dialogue"):
		var given: Dictionary = _rig.adapter.table("dialogue")
		for key: Variant in given:
			if _rig.adapter.one_of("dialogue() has the key", str(key), ["speaker", "text"]):
				said[key] = PtShapes.text(_rig.adapter, 'dialogue()["%s"]' % key, given[key])
		return said
	var label := line()
	if label != null:
		said["text"] = _screen.text_of(label)
		for other: Node in _screen.labels:
			if _role(other) == PtRole.SPEAKER and _screen.shows(other):
				said["speaker"] = _screen.text_of(other)
	return said


## The label that holds the line, or null.
func line() -> Control:
	var best: Control = null
	var longest := 0
	for label: Node in _screen.labels:
		var role := _role(label)
		if role != PtRole.LINE and role != PtRole.ADDON:
			continue
		var text := _screen.text_of(label)
		if _idle.get(label.get_instance_id(), "") == text or not _screen.shows(label):
			continue
		if role == PtRole.ADDON:
			return label
		if text.length() > longest:
			best = label
			longest = text.length()
	return best


## Changes for as long as a line is being typed out.
func typed() -> int:
	var count := 0
	for label: Node in _screen.labels:
		if label.visible_characters >= 0 and label.visible_ratio < 1.0:
			count += 1 + label.visible_characters
	return count


## The player walks about with this line on screen, so it waits for nothing.
func mark_as_idle() -> void:
	var label := line()
	while label != null:
		_idle[label.get_instance_id()] = _screen.text_of(label)
		label = line()


## A key paged this label while the player could not move, whatever it is called.
func learn(label: Node) -> void:
	_learned[_key(label)] = true
	_roles.erase(label.get_instance_id())


func _role(label: Node) -> PtRole:
	var id := label.get_instance_id()
	if not _roles.has(id):
		_roles[id] = _find_role(label)
	return _roles[id]


func _find_role(label: Node) -> PtRole:
	if label.is_in_group(DIALOGIC_TEXT) or "dialogue_line" in label:
		return PtRole.ADDON
	if _learned.has(_key(label)):
		return PtRole.LINE
	var boxed := false
	var node := label
	while node != null and node != _rig.tree.current_scene:
		if node is BaseButton or node is Window or _aside.search(node.name) != null:
			break
		var script: Script = node.get_script()
		var file: String = script.resource_path.get_file() if script != null else ""
		if _box.search(node.name + " " + file) != null:
			boxed = true
			break
		node = node.get_parent()
	if not boxed:
		return PtRole.NONE
	return PtRole.SPEAKER if _speaker.search(label.name) != null else PtRole.LINE


func _key(label: Node) -> String:
	return "%s/%s" % [label.get_parent().name, label.name]
