extends RefCounted
## Seeds random numbers in the way that older recordings and walkthroughs depend on: once more after
## a node's start-up, and for each generator that is found in a variable.

const PtRandom := preload("calls/random.gd")
const PtRoundRobin := preload("round_robin.gd")

## A smaller seed was chosen by the game, and is kept.
const LARGEST_CHOSEN_SEED := 1 << 40
const GENERATORS_PER_FRAME := 32

var _declaration := RegEx.create_from_string(
	'(\\w+)\\s*(?::?=|:)\\s*(?:preload\\(".*?"\\)\\.seeded\\()?RandomNumberGenerator\\b'
)
## For each script, the names of its generators, and whether it calls randomize().
var _members: Dictionary[Script, PackedStringArray] = {}
var _randomizes: Dictionary[Script, bool] = {}
var _holders := PtRoundRobin.new()
var _unloaded_classes: Array[String] = []
var _randomized := 0
var _seeded := 0


func _init(tree: SceneTree) -> void:
	for entry: Dictionary in ProjectSettings.get_global_class_list():
		_unloaded_classes.append(entry.path)
	tree.process_frame.connect(_on_process_frame)


## Seeds the generators of a scripted node that has just entered the tree.
func watch(node: Node) -> void:
	var script: Script = node.get_script()
	if not _members.has(script):
		_read(script)
		_seed_static_generators()
	if _members[script].is_empty() and not _randomizes[script]:
		return
	_reseed_after_start_up(node)
	if not node.is_node_ready():
		node.ready.connect(_reseed_after_start_up.bind(node), CONNECT_ONE_SHOT)
		if not _members[script].is_empty():
			_holders.add(node.get_instance_id())


func _on_process_frame() -> void:
	for id: int in _holders.take(GENERATORS_PER_FRAME):
		var holder := instance_from_id(id)
		if holder != null:
			_holders.add(id)
			_seed_members(holder)


## Undoes a randomize() in the node's start-up before the next node draws a number.
func _reseed_after_start_up(node: Node) -> void:
	if _randomizes.get(node.get_script(), false):
		_randomized += 1
		PtRandom.reseed(PtRandom.PtMoment.AFTER_RANDOMIZE, _randomized)
	_seed_members(node)


func _seed_members(holder: Object) -> void:
	for member: String in _members.get(holder.get_script(), PackedStringArray()):
		if _seed_generator(holder.get(member), _seeded):
			_seeded += 1


## Seeds by path and name, not by count or frame, because an adapter can make a class load sooner.
func _seed_static_generators() -> void:
	for path: String in _unloaded_classes.filter(ResourceLoader.has_cached):
		_unloaded_classes.erase(path)
		var script: Script = load(path)
		for found: RegExMatch in _declaration.search_all(script.source_code):
			var member := found.get_string(1)
			_seed_generator(script.get(member), hash(path + member))


func _seed_generator(value: Variant, count: int) -> bool:
	if not is_instance_valid(value) or value is not RandomNumberGenerator:
		return false
	if absi(value.seed) <= LARGEST_CHOSEN_SEED:
		return false
	value.seed = PtRandom.number(PtRandom.PtMoment.GENERATOR, count)
	return true


func _read(script: Script) -> void:
	var source := ""
	var ancestor := script
	while ancestor != null:
		source += ancestor.source_code
		ancestor = ancestor.get_base_script()
	var names := PackedStringArray()
	for found: RegExMatch in _declaration.search_all(source):
		if found.get_string(1) not in names:
			names.append(found.get_string(1))
	_members[script] = names
	_randomizes[script] = source.contains("randomize(")
