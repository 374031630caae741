extends Node
## Runs the game in lockstep with Python: one action at a time, and no frame between two of them.

## Each command from Python, before it is obeyed.
signal commanded(command: Dictionary)
## A question from Python, which is answered while the game stands still.
signal questioned(question: Dictionary)
## The run's last frame is over, and the game is about to be closed.
signal finished

const PtAdapter := preload("adapter/adapter.gd")
const PtCamera := preload("camera.gd")
const PtLink := preload("link.gd")
const PtPacer := preload("pacer.gd")
const PtPerformer := preload("performer.gd")
const PtPlain := preload("plain.gd")
const PtRig := preload("rig.gd")
const PtSenses := preload("senses/senses.gd")
const PtTracker := preload("tracker.gd")
const PtWalker := preload("motion/walker.gd")

## Nodes made with (rig, config) that run beside the driver.
const MODULES: Array[String] = ["stand_ins/stand_ins.gd", "replay/recorder.gd"]
const PANEL := "ui/watch.gd"
## Deferred calls make more of them. After this many rounds, Controls are laid out and drawn.
const DEFERRED_ROUNDS := 3
const LAST := 2147483647

var config: Dictionary
var rig: PtRig
var link: PtLink
var performer: PtPerformer
var pacer := PtPacer.new()
## The latest stage that was not empty.
var stage := ""
## What the person who watches asks for: "controls", "stop" or nothing.
var request := ""

var _errors: Logger
var _camera: PtCamera
var _tracker: PtTracker
var _draws: bool
var _finishing := false
var _over := false
var _sentinel := Node.new()
var _frame_began := 0
var _slowest_usec := 0


func _init(tree: SceneTree, run_config: Dictionary, errors: Logger) -> void:
	name = "Playtest"
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_priority = LAST
	config = run_config
	_errors = errors
	_draws = config["draws"]
	link = PtLink.new(int(config["port"]), config["token"])
	rig = PtRig.new(tree)
	rig.noted.connect(_note)
	rig.worked.connect(link.pulse)
	rig.adapter = PtAdapter.new(config["adapter"], self)
	rig.senses = PtSenses.new(rig, self, errors)
	rig.walker = PtWalker.new(rig)
	performer = PtPerformer.new(rig)
	pacer.real_time = config["pace"] == "real"
	pacer.watched = config["watched"]
	_camera = PtCamera.new(tree.root, config["folder"], _draws)
	_camera.pictured.connect(_note_picture)
	_tracker = PtTracker.new(rig, link)
	for file: String in MODULES + ([PANEL] if config.get("panel", false) else []):
		add_child(load(get_script().resource_path.get_base_dir().path_join(file)).new(rig, config))
	_sentinel.name = "PlaytestSentinel"
	_sentinel.tree_exiting.connect(_take_leave)
	add_child(_sentinel)


func _ready() -> void:
	get_tree().root.child_entered_tree.connect(_on_root_child_entered)
	rig.controls = rig.adapter.controls()
	rig.settings = rig.adapter.settings()
	performer.learn(rig.adapter.skills())


func _process(_delta: float) -> void:
	var now := Time.get_ticks_usec()
	if _frame_began > 0:
		_slowest_usec = maxi(_slowest_usec, now - _frame_began)
	_sense()
	if Engine.get_process_frames() % PtTracker.SAMPLE_FRAMES == 0:
		_tracker.sample()
	performer.step()
	if (performer.is_idle() and not _over) or (_draws and _camera.is_due()) or pacer.watched:
		_after_deferred_calls(DEFERRED_ROUNDS)
	else:
		_end_frame()


func _sense() -> void:
	rig.senses.begin_frame()
	var sensed: String = rig.senses.stage()
	if sensed != stage and not sensed.is_empty():
		stage = sensed
		link.report("stage", {"stage": stage, "chapter": rig.adapter.text("chapter")})
		_camera.note_stage(rig.senses.mode(true) == "menu")
		performer.interrupt("the stage changed")
	if _errors.pending and _pass_on_errors() or not rig.adapter.mistakes.is_empty():
		performer.interrupt("there was an error", true)


## Returns whether any of them was a script error.
func _pass_on_errors() -> bool:
	var any := false
	for error: Dictionary in _errors.take():
		link.report("error", error)
		any = any or error["script"]
	return any


func _after_deferred_calls(rounds: int) -> void:
	if rounds > 0:
		_after_deferred_calls.call_deferred(rounds - 1)
		return
	if performer.is_idle() and not _over:
		_sense()
	_camera.take_due()
	while performer.is_idle() and not _over and not is_queued_for_deletion():
		_exchange()
	_end_frame()


func _end_frame() -> void:
	if pacer.real_time or pacer.watched or rig.real_time:
		pacer.end_frame(rig.real_time)
	link.pulse()
	_frame_began = Time.get_ticks_usec()


func _exchange() -> void:
	var reply := _reply()
	if _finishing:
		finished.emit()
		_camera.take("end")
		link.send("finished", reply)
		get_tree().quit()
		_over = true
		return
	link.send("outcome", reply)
	var command := link.receive()
	while not command.has("action"):
		_answer(command)
		command = link.receive()
	commanded.emit(command)
	if command.has("picture"):
		_camera.take(command["picture"])
	_finishing = command.get("finish", false)
	performer.start(command["action"])


func _answer(question: Dictionary) -> void:
	questioned.emit(question)
	var answer := {"request": request}
	if question.has("variables"):
		answer["variables"] = rig.senses.variables.read(null)
	link.send("answer", answer)


func _reply() -> Dictionary:
	var reply := {"outcome": performer.outcome(), "observation": rig.senses.observe()}
	reply["story"] = {
		"stages": rig.adapter.names("stages"), "endings": rig.adapter.names("endings")
	}
	reply["slowest_ms"] = snappedf(_slowest_usec / 1000.0, 0.1)
	reply["mistakes"] = rig.adapter.take_mistakes()
	reply["request"] = request
	_slowest_usec = 0
	_tracker.flush()
	_pass_on_errors()
	return reply


func _on_root_child_entered(node: Node) -> void:
	if node != _sentinel:
		_keep_sentinel_newest.call_deferred()


## The newest child leaves the tree first, while the game and the adapter are still there.
func _keep_sentinel_newest() -> void:
	_sentinel.tree_exiting.disconnect(_take_leave)
	_sentinel.get_parent().remove_child(_sentinel)
	get_tree().root.add_child(_sentinel, false, INTERNAL_MODE_BACK)
	_sentinel.tree_exiting.connect(_take_leave)


func _take_leave() -> void:
	if not _finishing:
		_sense()
		link.send("quit", _reply())


func _note(topic: String, text: String) -> void:
	link.report("note", {"topic": topic, "text": text.left(PtPlain.LONGEST_TEXT)})


func _note_picture(file: String, why: String) -> void:
	link.report("screenshot", {"file": file, "why": why})
