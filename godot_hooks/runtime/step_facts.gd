extends RefCounted
## What a replay tells with the picture of a step: the words and variables since the picture before,
## and where the step's click and path lie in the picture.

const PtGameTime := preload("../core/game_time.gd")
const PtHands := preload("../input/hands.gd")
const PtProjection := preload("../observe/ui/projection.gd")
const PtScreenText := preload("../probes/screen_text.gd")
const PtWorld := preload("../observe/world.gd")

const READ_FRAMES := 30
const MOST_FACTS := 40

var _world: PtWorld
## The senses' story_state.gd.
var _state: RefCounted
var _screen: PtScreenText
var _reading := {}
var _said: Array[String] = []
## The words that each label had when it was last read.
var _words: Dictionary[int, String] = {}


func _init(world: PtWorld, hands: PtHands, state: RefCounted) -> void:
	_world = world
	_state = state
	_screen = PtScreenText.new(world.tree, world.ours)
	hands.sent.connect(_on_input)
	world.tree.process_frame.connect(_on_frame)


## The fields of Pictured in core/events.py, for a cue of run/replay/step_pictures.py.
func of(cue: Dictionary) -> Dictionary:
	_read_labels()
	var facts := {"moment": int(cue["frame"]), "said": _said, "changes": _changes()}
	_said = []
	facts["screen"] = _screen.nodes().slice(0, MOST_FACTS).map(_shown_words)
	var from_window := _world.tree.root.get_final_transform().affine_inverse()
	var pixel := func(point: Array) -> Vector2: return from_window * Vector2(point[0], point[1])
	facts["click"] = cue.get("click", []).map(pixel).map(_share)
	facts["path"] = _on_screen(cue.get("path", [])).map(_share)
	return facts


func is_fading() -> bool:
	return _world.fades.is_moving() or _world.fades.cover() != null


## Fractions are left out, as they are mostly timers and animations.
func _changes() -> Dictionary:
	var changes := {}
	var all: Dictionary = _state.changes_since(_reading, false)
	_reading = _state.read()
	var is_a_fraction := func(it: Variant) -> bool: return it is float and it != roundf(it)
	for name: String in all:
		if changes.size() < MOST_FACTS and not all[name].any(is_a_fraction):
			changes[name] = all[name]
	return changes


## A route has no heights, so in 3D it is laid at that of the player.
func _on_screen(route: Array) -> Array:
	var player := _world.player
	var projection := PtProjection.new(_world.tree.root)
	var points := []
	for point: Array in route if player is Node2D or player is Node3D else []:
		var place: Variant = Vector2(point[0], point[1])
		if player is Node3D:
			place = Vector3(point[0], player.global_position.y, point[1])
		points.append(projection.of_place(place, player.get_viewport()))
	return points.filter(func(it: Variant) -> bool: return it != null)


func _share(point: Vector2) -> Array:
	var share := point / _world.tree.root.get_visible_rect().size
	return [snappedf(share.x, 0.001), snappedf(share.y, 0.001)]


func _shown_words(node: Node) -> String:
	var words := PtScreenText.words_of(node)
	if node is BaseButton:
		return "[%s]%s" % [words if words else node.name, " (disabled)" if node.disabled else ""]
	return words


## A line that is typed out letter by letter, or a counter, is kept once.
func _read_labels() -> void:
	var earlier := _words
	_words = {}
	for node: Node in _screen.nodes():
		var words := PtScreenText.words_of(node)
		var was: String = earlier.get(node.get_instance_id(), "")
		_words[node.get_instance_id()] = words
		if node is BaseButton or words == was:
			continue
		if words.begins_with(was) or _screen.gist_of({0: words}) == _screen.gist_of({0: was}):
			_said.erase(was)
		if _said.size() < MOST_FACTS and not words in _said:
			_said.append(words)


func _on_input(fields: Dictionary) -> void:
	if fields.get("pressed", false):
		_read_labels()


func _on_frame() -> void:
	_world.fades.sample(PtGameTime.frame())
	if PtGameTime.frame() % READ_FRAMES == 0:
		_read_labels()
