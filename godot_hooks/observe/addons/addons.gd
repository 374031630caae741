extends RefCounted
## Combines the answers of all addon readers. See addon_reader.gd for what each method means.

const PtAddonReader := preload("addon_reader.gd")
const PtGameTime := preload("../../core/game_time.gd")
const PtVariables := preload("../variables.gd")

## The name of each reader's file.
const ADDONS: Array[String] = [
	"dialogic", "dialogue_manager", "escoria", "ink", "popochiu", "quest_system", "questify"
]

## Counts the steps of all dialogues, so that two equal lines in a row can be told apart.
var steps := 0
## The frame of the latest step.
var stepped_at := 0

## The readers of the addons that the game has.
var _readers: Array[PtAddonReader] = []


## Returns whether a child of the root is the autoload of one of [constant ADDONS].
static func is_autoload(node: Node, addon: String) -> bool:
	var fits := false
	match addon:
		"dialogic":
			fits = node.has_signal("event_handled") and "current_timeline" in node
		"dialogue_manager":
			fits = node.has_signal("got_dialogue") and node.has_signal("dialogue_ended")
		"escoria":
			fits = "globals_manager" in node and "object_manager" in node and "inputs_manager" in node
		"ink":
			fits = node.name == &"__InkRuntime"
		"popochiu":
			fits = PtAddonReader.is_a(node, &"Popochiu")
		"quest_system":
			fits = node.has_signal("quest_accepted") and node.has_method("get_active_quests")
		"questify":
			fits = node.has_signal("quest_objective_added") and node.has_method("get_active_quests")
	return fits


## Finds the addons that the game has. Call it once, when the autoloads are ready.
func find(tree: SceneTree) -> void:
	for addon: String in ADDONS:
		var autoloads := tree.root.get_children().filter(is_autoload.bind(addon))
		if not autoloads.is_empty():
			var reader: PtAddonReader = tree.load_quietly("observe/addons/%s.gd" % addon).new()
			reader.autoload = autoloads[0]
			reader.stepped.connect(_step)
			reader.listen()
			_readers.append(reader)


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
	return _readers.filter(func(it: PtAddonReader) -> bool: return is_instance_valid(it.autoload))


func _step() -> void:
	steps += 1
	stepped_at = PtGameTime.frame()
