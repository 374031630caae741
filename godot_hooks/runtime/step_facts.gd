extends RefCounted
## Gathers what a replay logs with the screenshot of a step: the texts and variables that changed
## since the previous screenshot, and where the step's click and path lie in the picture.

const PtGameTime := preload("../core/game_time.gd")
const PtInputSender := preload("../input/input_sender.gd")
const PtProjection := preload("../observe/ui/projection.gd")
const PtScreenText := preload("../probes/screen_text.gd")
const PtWorld := preload("../observe/world.gd")

const READ_FRAMES := 30
const MOST_FACTS := 40

var _world: PtWorld
## The story_state.gd of the bot's senses.
var _state: RefCounted
var _screen: PtScreenText
var _reading := {}
var _said: Array[String] = []
## The words that each label had when it was last read.
var _words: Dictionary[int, String] = {}


func _init(world: PtWorld, hands: PtInputSender, state: RefCounted) -> void:
	_world = world
	_state = state
	_screen = PtScreenText.new(world.tree, world.ours)
	hands.sent.connect(_on_input)
	world.tree.process_frame.connect(_on_frame)


## Returns the fields of Pictured in core/events.py. See run/replay/screenshots.py for the input.
func of(instruction: Dictionary) -> Dictionary:
	_read_labels()
	var facts := {"moment": int(instruction["frame"]), "said": _said, "changes": _changes()}
	_said = []
	facts["screen"] = _screen.nodes().slice(0, MOST_FACTS).map(_shown_words)
	var from_window := _world.tree.root.get_final_transform().affine_inverse()
	var pixel := func(point: Array) -> Vector2: return from_window * Vector2(point[0], point[1])
	facts["click"] = instruction.get("click", []).map(pixel).map(_as_screen_fraction)
	facts["path"] = _on_screen(instruction.get("path", [])).map(_as_screen_fraction)
	return facts


func is_fading() -> bool:
	return _world.fades.is_moving() or _world.fades.cover() != null


## Returns the changed variables, but for fractions, which are mostly timers and animations.
func _changes() -> Dictionary:
	var changes := {}
	var all: Dictionary = _state.changes_since(_reading, false)
	_reading = _state.read()
	var is_a_fraction := func(it: Variant) -> bool: return it is float and it != roundf(it)
	for name: String in all:
		if changes.size() < MOST_FACTS and not all[name].any(is_a_fraction):
			changes[name] = all[name]
	return changes


## Returns a route in screen positions. A route has no heights, so in 3D it gets the player's.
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


func _as_screen_fraction(point: Vector2) -> Array:
	var fraction := point / _world.tree.root.get_visible_rect().size
	return [snappedf(fraction.x, 0.001), snappedf(fraction.y, 0.001)]


func _shown_words(node: Node) -> String:
	var words := PtScreenText.words_of(node)
	if node is BaseButton:
		return "[%s]%s" % [words if words else node.name, " (disabled)" if node.disabled else ""]
	return words


## Collects new texts. A line that is typed out letter by letter, or a counter, is kept only once.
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
