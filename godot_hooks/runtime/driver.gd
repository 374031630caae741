extends "frame_loop.gd"
## Runs the game in lockstep with Python: one order at a time, and no frame between two of them.
##
## The bot's senses and skills take long to compile. With "defers_bot" in the config they are loaded
## at the first order that needs them, and until then an observation is only that of observer.gd.

## Each command from Python, before it is obeyed.
signal commanded(command: Dictionary)
## A question from Python, which is answered while the game stands still.
signal questioned(question: Dictionary)

const PtDialogueLines := preload("dialogue_lines.gd")
const PtFields := preload("../core/fields.gd")
const PtGuidance := preload("../core/guidance.gd")
const PtLandmarks := preload("../observe/landmarks.gd")
const PtObserver := preload("observer.gd")
const PtOrder := preload("../core/order.gd")
const PtPerformer := preload("performer.gd")
const PtRecorder := preload("recorder.gd")
const PtShared := preload("../core/shared.gd")
const PtTracker := preload("tracker.gd")

const CHECK_FRAMES := 4

## The bot's rig.gd, or null until the bot is loaded.
var rig: RefCounted
var performer: PtPerformer
var recorder: PtRecorder
## What the person who watches asks for: "controls", "stop" or nothing.
var request := ""

var _guidance := PtGuidance.new()
var _probes: RefCounted
var _observer: PtObserver
var _tracker: PtTracker
var _dialogue_lines: PtDialogueLines
var _is_stage_new := false
var _finishing := false
var _over := false
## It leaves the tree first when the game quits by itself, which is then reported.
var _sentinel := Node.new()
var _frame_began := 0
var _slowest_usec := 0


func _init(tree: SceneTree, run_config: Dictionary, errors: PtErrors) -> void:
	super(tree, run_config, errors)
	adapter.load_from(config["adapter"], self)
	if config.get("only_stages", false):
		adapter.keep_only(["stage"])
	performer = PtPerformer.new(world, hands)
	pacer.real_time = config["pace"] == "real"
	pacer.watched = config["watched"]
	_observer = PtObserver.new(world)
	_tracker = PtTracker.new(world, link)
	_dialogue_lines = PtDialogueLines.new(tree, world.addons, link)
	recorder = PtRecorder.new(world, hands, tape, config)
	add_child(recorder)
	if config["panel"] or not config.get("defers_bot", false):
		_load_the_bot()
	if config["panel"]:
		var panel := "ui/recording.gd" if config.get("records", false) else "ui/watch.gd"
		add_child(_compile(panel).new(self))
	_sentinel.name = "PlaytestSentinel"
	_sentinel.tree_exiting.connect(_report_quit)
	add_child(_sentinel)


func _ready() -> void:
	get_tree().root.child_entered_tree.connect(_on_root_child_entered)


## The probes of recording and playback, which are compiled when they are first needed.
func probes() -> RefCounted:
	if _probes == null:
		_probes = _compile("probes/probes.gd").new(world, senses)
	return _probes


## Call only between two actions.
func _load_the_bot() -> void:
	var notes := PtNotes.new()
	notes.worked.connect(link.pulse)
	rig = _compile("skills/rig.gd").new(senses(), notes, probes)
	rig.hands = hands
	rig.guidance = _guidance
	var skills := performer.skills
	performer = _compile("runtime/bot_performer.gd").new(rig)
	performer.skills = skills
	var gameplay_began := _observer.gameplay_began
	_observer = _compile("runtime/bot_observer.gd").new(rig)
	_observer.gameplay_began = gameplay_began
	# The adapter may be asked nothing before its own _ready().
	if not is_node_ready():
		await ready
	_observer.controls = adapter.controls()
	rig.settings = adapter.settings()
	var own := adapter.skills()
	for skill: String in own:
		performer.learn(skill, own[skill])


func _play_frame() -> bool:
	if _frame_began > 0:
		_slowest_usec = maxi(_slowest_usec, Time.get_ticks_usec() - _frame_began)
	_sense()
	if PtGameTime.is_due(PtTracker.SAMPLE_FRAMES):
		_tracker.sample(_observer.mode())
	var acts_late := performer.skill.acts_after_deferred_calls()
	if not acts_late:
		performer.step()
	if PtGameTime.is_due(CHECK_FRAMES):
		_check_results()
	recorder.note_frame(
		stage, "wait" if _wants_real_time() else "real" if pacer.real_time else "fast"
	)
	return (acts_late or performer.is_idle()) and not _over


func _skip_frame() -> void:
	_report_stage()


func _finish_frame() -> void:
	if performer.skill.acts_after_deferred_calls():
		performer.step()
	if performer.is_idle() and not _over:
		_sense()
	_screenshots.take_due()
	while performer.is_idle() and not _over and not is_queued_for_deletion():
		_exchange()


func _wants_real_time() -> bool:
	return PtShared.needs_real_time and performer.wants_real_time()


func _end_frame() -> void:
	super()
	_frame_began = Time.get_ticks_usec()


func _report_stage() -> void:
	if _look_at_stage():
		link.report("stage", {"stage": stage, "chapter": adapter.text("chapter")})
		_is_stage_new = true


func _sense() -> void:
	_report_stage()
	if _is_stage_new:
		_is_stage_new = false
		performer.interrupt("the stage changed")
	_observer.note_frame()
	var has_erred := _pass_on_errors() and not performer.skill.outlasts_errors()
	if has_erred or not adapter.mistakes.is_empty():
		performer.interrupt("there was an error", true)


func _exchange() -> void:
	var reply := _reply()
	if _finishing:
		tape.sample_last(world.player, config["thorough"])
		tape.close(world.stage())
		_screenshots.take("end")
		_dialogue_lines.list_all()
		link.send("finished", reply)
		# As when a player closes the window. A game may save then, or stop its threads.
		get_tree().root.propagate_notification(NOTIFICATION_WM_CLOSE_REQUEST)
		get_tree().quit()
		_over = true
		return
	link.send("outcome", reply)
	var command := link.receive()
	while not command.has("order"):
		_answer(command)
		command = link.receive()
	tape.write({"look": true})
	PtSecrets.values.merge(command.get("secrets", {}), true)
	commanded.emit(command)
	if command.has("picture"):
		_screenshots.take(command["picture"])
	_finishing = command.get("finish", false)
	PtFields.fill(_guidance, command["order"].get("guidance", {}))
	command["order"].erase("guidance")
	_start(PtFields.fill(PtOrder.new(), command["order"]))


func _start(order: PtOrder) -> void:
	if order.skill == "recorded":
		if not performer.skills.has(order.skill):
			performer.skills[order.skill] = _compile("skills/recorded.gd").new(hands, probes())
	elif rig == null and _finishing:
		# The last order only lets a few frames pass, which takes no bot.
		order = PtFields.fill(PtOrder.new(), {"frames": order.frames})
	elif rig == null:
		_load_the_bot()
	performer.start(order)


func _answer(question: Dictionary) -> void:
	questioned.emit(question)
	var answer := {"request": request}
	if question.has("variables"):
		answer["variables"] = senses().state.values()
	if question.get("widely", false):
		answer["variables"].merge(senses().state.level_values())
	if question.has("whole_state"):
		answer.merge(senses().state.whole())
	if question.has("counts"):
		answer["counts"] = senses().state.counts()
	if question.has("checks"):
		probes().checks.begin(question["checks"], question["may_go"])
		answer["checks"] = _check_results()
	if question.has("list_lines"):
		_dialogue_lines.list_all()
	if question.has("look_up"):
		answer["findings"] = PtLandmarks.look_up(world, question["look_up"])
	if question.has("screen"):
		answer["screen"] = _compile("probes/screen_picture.gd").take(world.tree, question["screen"])
	link.send("answer", answer)


## The results of a step's checks, after another look.
func _check_results(has_quit := false) -> Array:
	if _probes == null:
		return []
	_probes.checks.has_quit = _probes.checks.has_quit or has_quit
	_probes.checks.look()
	return _probes.checks.results


func _reply() -> Dictionary:
	var reply := _observer.observe()
	reply["outcome"] = performer.outcome()
	reply["story"] = {"stages": adapter.names("stages"), "endings": adapter.names("endings")}
	reply["story"]["game_overs"] = adapter.names("game_overs")
	reply["slowest_ms"] = snappedf(_slowest_usec / 1000.0, 0.1)
	reply["mistakes"] = adapter.take_mistakes()
	reply["request"] = request
	reply["notes"] = performer.skill.take_notes()
	reply["checks"] = _check_results()
	_slowest_usec = 0
	_tracker.flush()
	_pass_on_errors()
	return reply


func _on_root_child_entered(node: Node) -> void:
	if node != _sentinel:
		_keep_sentinel_newest.call_deferred()


## The newest child leaves the tree first, while the game and the adapter are still there.
func _keep_sentinel_newest() -> void:
	_sentinel.tree_exiting.disconnect(_report_quit)
	_sentinel.get_parent().remove_child(_sentinel)
	get_tree().root.add_child(_sentinel, false, INTERNAL_MODE_BACK)
	_sentinel.tree_exiting.connect(_report_quit)


func _report_quit() -> void:
	if not _over:
		_sense()
		_check_results(true)
		_dialogue_lines.list_all()
		link.send("quit", _reply())
