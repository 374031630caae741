extends "frame_loop.gd"
## Takes the driver's place in a replay: it follows a file of cues, and records what comes of them.

const PtSnapshot := preload("snapshot.gd")

## Whether the adapter is loaded only after the last frame.
var _blind: bool
var _cues: FileAccess
var _cue := {}
var _looks := 0
var _last_address := []
var _pictures: Array[Dictionary] = []
var _step_facts: RefCounted
var _hold_msec := 0
## The latest event of each key, by its physical code.
var _keys: Dictionary[int, InputEventKey] = {}
var _lost_focus := false
var _stopped := false


func _init(tree: SceneTree, run_config: Dictionary, errors: PtErrors) -> void:
	super(tree, run_config, errors)
	_blind = config["replay"]["blind"]
	if not _blind:
		adapter.load_from(config["adapter"], self)
		senses()
	pacer.watched = config["replay"]["watched"]
	_cues = FileAccess.open(config["replay"]["cues"], FileAccess.READ)
	_next_cue()


func _ready() -> void:
	set_process_input(pacer.watched)
	for method: String in ["controls", "settings"]:
		adapter.ask(method)


func _exit_tree() -> void:
	if not _stopped:
		tape.close()
		_pass_on_errors()
		link.send("quit", {})


## Keeps a watcher's mouse and keys from the game's handlers.
func _input(event: InputEvent) -> void:
	if not event.has_meta(PtHands.MARK):
		get_viewport().set_input_as_handled()


func _notification(what: int) -> void:
	if what == NOTIFICATION_WM_WINDOW_FOCUS_OUT:
		_lost_focus = true


func _play_frame() -> bool:
	tape.frame = PtGameTime.frame()
	if not _blind:
		_look_briefly()
	if _lost_focus:
		_lost_focus = false
		for key: InputEventKey in _keys.values():
			if key.pressed:
				hands.send(key.duplicate())
	while _cue.get("frame", INF) <= tape.frame:
		_looks += int(_cue.has("look"))
		_follow(_cue)
		_next_cue()
	return _looks > 0 or _stopped or not _pictures.is_empty()


func _skip_frame() -> void:
	if not _blind:
		_look_at_stage()


func _finish_frame() -> void:
	for _look_number: int in _looks:
		_look()
	_looks = 0
	_screenshots.take_due()
	for cue: Dictionary in _pictures if config["draws"] else []:
		_take_picture(cue)
	_pictures.clear()


func _take_picture(cue: Dictionary) -> void:
	if cue["picture"] != "step":
		_screenshots.take(cue["picture"])
		return
	if _step_facts == null:
		_step_facts = _compile("runtime/step_facts.gd").new(world, hands, senses().state)
	_screenshots.take("step", _step_facts.of(cue), _step_facts.is_fading())


func _end_frame() -> void:
	if _pass_on_errors():
		link.send("pulse", {})
	super()
	var until := Time.get_ticks_msec() + _hold_msec
	_hold_msec = 0
	while Time.get_ticks_msec() < until:
		OS.delay_msec(1)
		link.pulse()
	if _stopped:
		_finish()


## Asks the adapter as often as the bot does, so that one which changes the game does so here too.
func _look_briefly() -> void:
	_look_at_stage()
	tape.note_stage(stage)
	if PtGameTime.is_due(PtWorld.WATCH_FRAMES):
		adapter.ask("area")
		adapter.ask("mode")
	if PtGameTime.is_due(PtWorld.GOAL_FRAMES):
		adapter.ask("goals")


func _look() -> void:
	for method: String in PtAdapter.METHODS:
		if PtAdapter.METHODS[method] == 0 and method not in ["controls", "settings", "skills"]:
			adapter.ask(method)


func _finish() -> void:
	var player := PtSnapshot.node_at(get_tree().root, _last_address)
	tape.sample_last(player, config["thorough"])
	if _blind:
		adapter.load_from(config["adapter"], self)
		world.player = player
	tape.close(world.stage())
	_pass_on_errors()
	link.send("finished", {})
	get_tree().quit()


func _follow(cue: Dictionary) -> void:
	if cue.has("input"):
		var event := hands.replay(cue["input"])
		if event is InputEventKey:
			_keys[event.physical_keycode] = event
	elif cue.has("sample"):
		tape.sample(PtSnapshot.node_at(get_tree().root, cue["sample"]))
	elif cue.has("last_sample"):
		_last_address = cue["last_sample"]
	elif cue.has("window"):
		hands.resize_window(cue["window"])
	elif cue.has("picture"):
		_pictures.append(cue)
	elif cue.has("real_time"):
		pacer.real_time = cue["real_time"]
	elif cue.has("hold_msec"):
		_hold_msec += int(cue["hold_msec"])
	elif cue.has("stop"):
		_stopped = true


func _next_cue() -> void:
	var line := _cues.get_line()
	_cue = {} if line.is_empty() else JSON.parse_string(line)
