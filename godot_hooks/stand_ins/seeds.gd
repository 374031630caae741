extends Node
## Makes random numbers follow from the run's seed, even in a game that calls randomize().

enum PtMoment { PHYSICS, PROCESS, AFTER_BOT, AFTER_RANDOMIZE, GENERATOR }

const PtTurns := preload("turns.gd")

## A seed taken from the clock fills 64 bits. A smaller one was chosen by the game, and is kept.
const LARGEST_CHOSEN_SEED := 1 << 40
const GENERATORS_PER_FRAME := 32

var _seed: int
var _tell: Callable
var _declaration := RegEx.create_from_string("(\\w+)\\s*(?::?=|:)\\s*RandomNumberGenerator\\b")
## For each script, the names of its generators, and whether it calls randomize().
var _members: Dictionary[Script, PackedStringArray] = {}
var _randomizes: Dictionary[Script, bool] = {}
var _holders := PtTurns.new()
var _unloaded_classes: Array[String] = []
var _has_holders := false
var _randomized := 0
var _seeded := 0


func _init(tree: SceneTree, run_seed: int, tell: Callable) -> void:
	name = "Seeds"
	_seed = run_seed
	_tell = tell
	for entry: Dictionary in ProjectSettings.get_global_class_list():
		_unloaded_classes.append(entry.path)
	tree.physics_frame.connect(_on_physics_frame)
	tree.process_frame.connect(_on_process_frame)
	_tell.call("The global random numbers are seeded afresh on every frame.")


## Runs after the bot, whose looking at the game must not use up the game's numbers.
func _process(_delta: float) -> void:
	seed(_number(PtMoment.AFTER_BOT, Engine.get_process_frames()))


## Takes a scripted node that has just entered the tree.
func watch(node: Node) -> void:
	var script: Script = node.get_script()
	if not _members.has(script):
		_read(script)
		_seed_static_generators()
	if _members[script].is_empty() and not _randomizes[script]:
		return
	_settle(node)
	if not node.is_node_ready():
		node.ready.connect(_settle.bind(node), CONNECT_ONE_SHOT)
		if not _members[script].is_empty():
			_holders.add(node.get_instance_id())
			_has_holders = true


func _on_physics_frame() -> void:
	seed(_number(PtMoment.PHYSICS, Engine.get_physics_frames()))


func _on_process_frame() -> void:
	seed(_number(PtMoment.PROCESS, Engine.get_process_frames()))
	for id: int in _holders.take(GENERATORS_PER_FRAME) if _has_holders else []:
		var holder := instance_from_id(id)
		if holder != null:
			_holders.add(id)
			_seed_members(holder)


## Undoes a randomize() in the node's start-up before the next node draws a number.
func _settle(node: Node) -> void:
	if _randomizes.get(node.get_script(), false):
		_randomized += 1
		seed(_number(PtMoment.AFTER_RANDOMIZE, _randomized))
	_seed_members(node)


func _seed_members(holder: Object) -> void:
	for member: String in _members.get(holder.get_script(), PackedStringArray()):
		if _seed_generator(holder.get(member), _number(PtMoment.GENERATOR, _seeded)):
			_seeded += 1


## An adapter can make a class load sooner, so these seeds depend on no count or frame.
func _seed_static_generators() -> void:
	for path: String in _unloaded_classes.filter(ResourceLoader.has_cached):
		_unloaded_classes.erase(path)
		var script: Script = load(path)
		for found: RegExMatch in _declaration.search_all(script.source_code):
			var member := found.get_string(1)
			_seed_generator(script.get(member), _number(PtMoment.GENERATOR, hash(path + member)))


func _seed_generator(value: Variant, new_seed: int) -> bool:
	if not is_instance_valid(value) or value is not RandomNumberGenerator:
		return false
	if absi(value.seed) <= LARGEST_CHOSEN_SEED:
		return false
	value.seed = new_seed
	_tell.call("A RandomNumberGenerator that was seeded from the clock gets the run's seed.")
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


func _number(moment: PtMoment, count: int) -> int:
	return hash(Vector3i(_seed, moment, count))
