extends Node
## Takes the driver's place in a replay: it follows a file of cues, and records what comes of them.

const PtAdapter := preload("../adapter/adapter.gd")
const PtCamera := preload("../camera.gd")
const PtHands := preload("../hands.gd")
const PtInputs := preload("inputs.gd")
const PtLink := preload("../link.gd")
const PtPacer := preload("../pacer.gd")
const PtRig := preload("../rig.gd")
const PtSenses := preload("../senses/senses.gd")
const PtSnapshot := preload("snapshot.gd")
const PtStandIns := preload("../stand_ins/stand_ins.gd")
const PtTape := preload("tape.gd")

const DEFERRED_ROUNDS := 3
const LAST := 2147483647
## How often the bot asks these while it acts, in frames.
const ASKED_MEANWHILE: Dictionary[String, int] = {"area": 4, "mode": 4, "goals": 12}

var _config: Dictionary
var _errors: Logger
var _link: PtLink
var _rig: PtRig
var _tape: PtTape
var _camera: PtCamera
var _pacer := PtPacer.new()
var _inputs := PtInputs.new()
var _blind: bool
var _cues: FileAccess
var _cue := {}
var _last_address := []
var _pictures: Array[String] = []
var _hold_msec := 0
var _keys: Dictionary[int, InputEvent] = {}
var _lost_focus := false
var _stopped := false


func _init(tree: SceneTree, config: Dictionary, errors: Logger) -> void:
	name = "Playtest"
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = LAST
	_config = config
	_errors = errors
	_blind = config["replay"]["blind"]
	_link = PtLink.new(int(config["port"]), config["token"])
	_rig = PtRig.new(tree)
	_rig.adapter = PtAdapter.new("" if _blind else config["adapter"], self)
	_rig.senses = PtSenses.new(_rig, self, errors)
	_tape = PtTape.new(config["recording"], _rig)
	_camera = PtCamera.new(
		tree.root, config["folder"], config["draws"] and config["replay"]["shoot"]
	)
	_camera.pictured.connect(_on_pictured)
	_pacer.watched = config["replay"]["watched"]
	_cues = FileAccess.open(config["replay"]["cues"], FileAccess.READ)
	_next_cue()
	add_child(PtStandIns.new(_rig, config))


func _ready() -> void:
	set_process_input(_pacer.watched)
	for method: String in ["controls", "settings"]:
		_rig.adapter.ask(method)


func _exit_tree() -> void:
	if not _stopped:
		_tape.close("", _rig.adapter.script_node)
		_pass_on_errors()
		_link.send("quit", {})


## Keeps a watcher's mouse and keys from the game's handlers.
func _input(event: InputEvent) -> void:
	if not event.has_meta(PtHands.MARK):
		get_viewport().set_input_as_handled()


func _notification(what: int) -> void:
	if what == NOTIFICATION_WM_WINDOW_FOCUS_OUT:
		_lost_focus = true


func _process(_delta: float) -> void:
	_tape.frame = _rig.now()
	if not _blind:
		_look_briefly()
	if _lost_focus:
		_lost_focus = false
		for key: InputEvent in _keys.values():
			_rig.hands.send(key.duplicate())
	var looks := 0
	while _cue.get("frame", INF) <= _tape.frame:
		looks += int(_cue.has("look"))
		_follow(_cue)
		_next_cue()
	if looks > 0 or _stopped or _pacer.watched or _camera.is_due() or not _pictures.is_empty():
		_after_deferred_calls(DEFERRED_ROUNDS, looks)
	else:
		_end_frame()


func _follow(cue: Dictionary) -> void:
	if cue.has("input"):
		_send(_inputs.decode(cue["input"]))
	elif cue.has("warp"):
		_rig.hands.warp_pointer(Vector2(cue["warp"][0], cue["warp"][1]))
	elif cue.has("sample"):
		_tape.sample(PtSnapshot.node_at(_rig.tree.root, cue["sample"]))
	elif cue.has("last_sample"):
		_last_address = cue["last_sample"]
	elif cue.has("window"):
		var size := Vector2i(cue["window"][0], cue["window"][1])
		if _rig.tree.root.size != size:
			_rig.tree.root.size = size
	elif cue.has("picture"):
		_pictures.append(cue["picture"])
	elif cue.has("real_time"):
		_pacer.real_time = cue["real_time"]
	elif cue.has("hold_msec"):
		_hold_msec += int(cue["hold_msec"])
	elif cue.has("stop"):
		_stopped = true


func _send(event: InputEvent) -> void:
	if event is InputEventKey:
		if event.pressed:
			_keys[event.physical_keycode] = event
		else:
			_keys.erase(event.physical_keycode)
	if event != null:
		_rig.hands.send(event)


## An adapter that changes the game does so here too, which is how it is found out.
func _look_briefly() -> void:
	_rig.senses.begin_frame()
	if _tape.note_stage(_rig.senses.stage()):
		_camera.note_stage(_config["replay"]["shoot"] and _rig.senses.mode(true) == "menu")
	for method: String in ASKED_MEANWHILE:
		if _tape.frame % ASKED_MEANWHILE[method] == 0:
			_rig.adapter.ask(method)


func _look() -> void:
	for method: String in PtAdapter.METHODS:
		if PtAdapter.METHODS[method] == 0 and method not in ["controls", "settings", "skills"]:
			_rig.adapter.ask(method)


func _after_deferred_calls(rounds: int, looks: int) -> void:
	if rounds > 0:
		_after_deferred_calls.call_deferred(rounds - 1, looks)
		return
	for _look_number: int in looks:
		_look()
	_camera.take_due()
	for why: String in _pictures:
		_camera.take(why)
	_pictures.clear()
	_end_frame()
	if _stopped:
		_finish()


func _end_frame() -> void:
	if _errors.pending:
		_pass_on_errors()
		_link.send("pulse", {})
	_pacer.end_frame(false)
	_link.pulse()
	if _hold_msec > 0:
		var until := Time.get_ticks_msec() + _hold_msec
		_hold_msec = 0
		while Time.get_ticks_msec() < until:
			OS.delay_msec(1)
			_link.pulse()


func _finish() -> void:
	var player := PtSnapshot.node_at(_rig.tree.root, _last_address)
	_tape.sample_last(player, _config.get("thorough", false))
	if _blind:
		_rig.adapter = PtAdapter.new(_config["adapter"], self)
	_tape.close(_rig.senses.stage(), _rig.adapter.script_node)
	_pass_on_errors()
	_link.send("finished", {})
	get_tree().quit()


func _next_cue() -> void:
	var line := _cues.get_line()
	_cue = {} if line.is_empty() else JSON.parse_string(line)


func _pass_on_errors() -> void:
	for error: Dictionary in _errors.take():
		_link.report("error", error)


func _on_pictured(file: String, why: String) -> void:
	_link.report("screenshot", {"file": file, "why": why})
