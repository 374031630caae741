extends Node
## The one frame loop, whoever gives the input: the bot, a person or a tape.
##
## It runs after all of the game's nodes. Work that needs the frame's final state, such as a
## picture or an observation, waits until the frame's deferred calls are done.

const PtAdapter := preload("../observe/adapter/adapter.gd")
const PtCamera := preload("camera.gd")
const PtContainment := preload("../containment/containment.gd")
const PtErrors := preload("../core/errors.gd")
const PtJsonData := preload("../core/json_data.gd")
const PtLexicon := preload("../core/lexicon.gd")
const PtLink := preload("link.gd")
const PtLooseEnds := preload("loose_ends.gd")
const PtNotes := preload("../core/notes.gd")
const PtPacer := preload("pacer.gd")
const PtSecrets := preload("../core/secrets.gd")
const PtSenses := preload("../observe/senses.gd")
const PtShared := preload("../core/shared.gd")
const PtStandIns := preload("../stand_ins/stand_ins.gd")

## Deferred calls make more of them. After this many rounds, Controls are laid out and drawn.
const DEFERRED_ROUNDS := 3
const LAST := 2147483647

var config: Dictionary
var link: PtLink
var notes := PtNotes.new()
var adapter := PtAdapter.new()
var senses: PtSenses
var pacer := PtPacer.new()
## The latest stage that was not empty.
var stage := ""

var _errors: PtErrors
var _camera: PtCamera
var _loose_ends: PtLooseEnds


func _init(tree: SceneTree, run_config: Dictionary, errors: PtErrors) -> void:
	name = "Playtest"
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = LAST
	config = run_config
	_errors = errors
	PtSecrets.begin(config["secrets"], config["has_saves"])
	link = PtLink.new(int(config["port"]), config["token"])
	notes.noted.connect(_report_note)
	notes.worked.connect(link.pulse)
	senses = PtSenses.new(tree, adapter, PtLexicon.new(config["lexicon"]), self, errors)
	var shoots: bool = config["draws"] and config.get("shoots", true)
	_camera = PtCamera.new(tree.root, config["folder"], shoots, config.get("pictures_from", 0))
	_camera.pictured.connect(_report_picture)
	_loose_ends = PtLooseEnds.new(tree, errors, notes)
	add_child(PtStandIns.new(tree, config))
	if not config["network"]:
		add_child(PtContainment.new(tree))


func _process(_delta: float) -> void:
	if _play_frame() or _camera.is_due() or pacer.watched:
		_after_deferred_calls(DEFERRED_ROUNDS)
	else:
		_end_frame()


## Gives this frame's input. Returns whether [method _finish_frame] is needed too.
func _play_frame() -> bool:
	return false


## Called when the frame is in its final state.
func _finish_frame() -> void:
	pass


func _wants_real_time() -> bool:
	return false


## Returns whether the stage has changed. Between two scenes it is empty, and stays as it was.
func _look_at_stage() -> bool:
	senses.look_again()
	var seen := senses.world.stage()
	if seen == stage or seen.is_empty():
		return false
	stage = seen
	_camera.note_stage(senses.mode(true) == "menu")
	return true


## Reports the new notes and errors. Returns whether any of them was a script error.
func _pass_on_errors() -> bool:
	for note: Dictionary in PtShared.take_notes() if PtShared.has_notes else []:
		link.report("note", note)
	var any := false
	for error: Dictionary in _errors.take() if _errors.pending else []:
		link.report("error", error)
		any = any or (error["script"] and not error.get("muted"))
	return any


func _after_deferred_calls(rounds: int) -> void:
	if rounds > 0:
		_after_deferred_calls.call_deferred(rounds - 1)
		return
	_finish_frame()
	_end_frame()


func _end_frame() -> void:
	pacer.end_frame(_wants_real_time())
	link.pulse()


func _report_note(topic: String, text: String) -> void:
	link.report("note", {"topic": topic, "text": text.left(PtJsonData.LONGEST_TEXT)})


func _report_picture(file: String, why: String) -> void:
	link.report("screenshot", {"file": file, "why": why})
