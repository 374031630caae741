extends RefCounted
## Combines the answers of all addon readers. See addon_reader.gd for what each method means.

const PtAddonReader := preload("addon_reader.gd")
const PtGameTime := preload("../../core/game_time.gd")
const PtVariables := preload("../variables.gd")

## Counts the steps of all dialogues, so that two equal lines in a row can be told apart.
var steps := 0
## The frame of the latest step.
var stepped_at := 0

var _readers: Array[PtAddonReader] = [
	preload("dialogic.gd").new(),
	preload("dialogue_manager.gd").new(),
	preload("escoria.gd").new(),
	preload("ink.gd").new(),
	preload("popochiu.gd").new(),
	preload("quest_system.gd").new(),
	preload("questify.gd").new()
]
## The readers whose autoload the game has.
var _found: Array[PtAddonReader] = []


## Finds the addons that the game has. Call it once, when the autoloads are ready.
func find(root: Window) -> void:
	for reader: PtAddonReader in _readers:
		var autoloads := root.get_children().filter(reader.is_autoload)
		if not autoloads.is_empty():
			reader.autoload = autoloads[0]
			reader.stepped.connect(_step)
			reader.listen()
			_found.append(reader)


## Returns the file in lines/ for this autoload's addon, or "". The node need not be ready.
func lines_script_for(node: Node) -> String:
	for reader: PtAddonReader in _readers:
		if reader.lines_script() and reader.is_autoload(node):
			return reader.lines_script()
	return ""


func owns(node: Node) -> bool:
	return _present().any(func(it: PtAddonReader) -> bool: return it.owns(node))


func is_talking() -> bool:
	return _present().any(func(it: PtAddonReader) -> bool: return it.is_talking())


func is_busy() -> bool:
	return _present().any(func(it: PtAddonReader) -> bool: return it.is_busy())


func is_free() -> bool:
	return _present().any(func(it: PtAddonReader) -> bool: return it.is_free())


func answers() -> Dictionary:
	var all := {}
	for reader: PtAddonReader in _present():
		all.merge(reader.answers())
	return all


func is_line(label: Node) -> bool:
	return _readers.any(func(it: PtAddonReader) -> bool: return it.is_line(label))


func is_saying(text: String) -> bool:
	return _present().any(func(it: PtAddonReader) -> bool: return it.is_saying(text))


func is_speaker(label: Node) -> bool:
	return _readers.any(func(it: PtAddonReader) -> bool: return it.is_speaker(label))


func is_question(node: Node) -> bool:
	return _readers.any(func(it: PtAddonReader) -> bool: return it.is_question(node))


func is_reply(control: Node) -> bool:
	return _readers.any(func(it: PtAddonReader) -> bool: return it.is_reply(control))


func key_for(label: Node) -> String:
	for reader: PtAddonReader in _readers if label != null else []:
		if not reader.key_for(label).is_empty():
			return reader.key_for(label)
	return ""


## Returns the addons' variables by name, grouped by the first part of the name.
func variables(variables_reader: PtVariables) -> Dictionary:
	var all := {}
	for reader: PtAddonReader in _present():
		var stored := reader.variables()
		for name: String in stored:
			var values: Dictionary = all.get_or_add(name.get_slice(".", 0), {})
			variables_reader.read_value(stored[name], name, values)
	return all


func _present() -> Array:
	return _found.filter(func(it: PtAddonReader) -> bool: return is_instance_valid(it.autoload))


func _step() -> void:
	steps += 1
	stepped_at = PtGameTime.frame()
