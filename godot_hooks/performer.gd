extends RefCounted
## Runs one skill at a time, and ends it when the game moves on or its time is up.

const PtPlain := preload("plain.gd")
const PtRig := preload("rig.gd")

const BUILT_IN: Dictionary[String, GDScript] = {
	"advance": preload("skills/advance.gd"),
	"check": preload("skills/check.gd"),
	"choose": preload("skills/choose.gd"),
	"fight": preload("skills/fight.gd"),
	"follow": preload("skills/follow.gd"),
	"goto": preload("skills/goto.gd"),
	"inspect": preload("skills/inspect.gd"),
	"press": preload("skills/press.gd"),
	"probe": preload("skills/probe.gd"),
	"roam": preload("skills/roam.gd"),
	"survey": preload("skills/survey.gd"),
	"type": preload("skills/type.gd"),
	"use": preload("skills/use.gd"),
	"wait": preload("skills/wait.gd"),
}
const WATCH_FRAMES := 8
const GOAL_FRAMES := 16
## A fade that begins as a screen closes shows only this much later.
const SETTLE_FRAMES := 3


## Owns the signal that a skill awaits. Freeing it drops the skill wherever it is.
class PtTicker:
	signal ticked


var _rig: PtRig
var _skills: Dictionary[String, Object] = {}
var _ticker: PtTicker
var _ending := {"result": "done"}
var _began := 0
var _last_frame := 0
var _idle_from := 0
var _mode := ""
var _area := ""
var _target: Variant = null
var _goals: Array = []
var _state: Dictionary = {}


func _init(rig: PtRig) -> void:
	_rig = rig
	for skill: String in BUILT_IN:
		_skills[skill] = BUILT_IN[skill].new()


## Adds a game's own skills, by name.
func learn(skills: Dictionary) -> void:
	_skills.merge(skills, true)


func is_idle() -> bool:
	if _ticker != null:
		return false
	_rig.senses.curtain.sample(_rig.now())
	return _rig.now() >= _idle_from and not _rig.senses.curtain.is_moving()


func start(action: Dictionary) -> void:
	if not _skills.has(action["skill"]):
		var problem := 'There is no skill "%s". Add it in skills(), or use one of: %s.'
		_rig.adapter.mistakes.append(problem % [action["skill"], ", ".join(_skills.keys())])
		return
	_ticker = PtTicker.new()
	_rig.frame = _ticker.ticked
	_rig.if_interrupted = {"result": "interrupted"}
	_began = _rig.now()
	_last_frame = _began + int(action["seconds"] * PtRig.FPS)
	_mode = _rig.senses.mode()
	_area = _rig.senses.area()
	_target = _rig.senses.resolve(action)
	action["subject"] = _target
	_goals = _rig.adapter.wanted()
	_state = _rig.senses.variables.read(_target)
	_rig.senses.screen.start_listening()
	_rig.senses.curtain.begin_action()
	_perform(_skills[action["skill"]], action)


## Lets the skill have this frame.
func step() -> void:
	if _ticker == null:
		return
	var now := Engine.get_process_frames()
	var age := now - _began
	if now > _last_frame:
		_end({"result": "timed_out", "evidence": _rig.if_interrupted.get("evidence", {})})
	elif age % WATCH_FRAMES == 0 or _rig.player == null:
		_watch(age)
	# The skill may end inside the signal, which must outlive that.
	var ticker := _ticker
	if ticker != null:
		ticker.ticked.emit()


func interrupt(reason: String, even_if_firm := false) -> void:
	if _ticker != null and (even_if_firm or not _rig.firm):
		_end(_rig.if_interrupted.merged({"detail": reason}))


## How the last action ended, and what it changed.
func outcome() -> Dictionary:
	var changes: Dictionary = _rig.senses.variables.changes(_state, _target)
	var result := {"changes": changes, "said": _rig.senses.screen.heard()}
	result["result"] = str(_ending.get("result", "done"))
	result["detail"] = str(_ending.get("detail", ""))
	result["evidence"] = PtPlain.data(_ending.get("evidence", {}), -1)
	if result["evidence"] is Dictionary:
		result["evidence"].merge(_rig.senses.leaps.take())
	return result


func _watch(age: int) -> void:
	if age % GOAL_FRAMES == 0:
		_rig.senses.curtain.sample(_rig.now())
		if _rig.senses.leaps.look() and _is_at_an_exit():
			_end({"result": "done", "detail": "it led somewhere else"})
			return
	if _rig.senses.area() != _area:
		interrupt("the area changed")
	elif _rig.senses.mode(true) != _mode:
		interrupt("the game went from %s to %s" % [_mode, _rig.senses.mode()])
	elif age % GOAL_FRAMES == 0:
		var goals: Array = _rig.adapter.wanted()
		if _target == null and goals != _goals:
			interrupt("the goals changed")
		elif typeof(_target) == TYPE_OBJECT and _goals.has(_id()) and not goals.has(_id()):
			interrupt("it is no longer wanted")


func _is_at_an_exit() -> bool:
	return is_instance_valid(_target) and _target is Node and _rig.senses.discovery.is_exit(_target)


func _id() -> int:
	return _target.get_instance_id() if is_instance_valid(_target) else 0


func _perform(skill: Object, action: Dictionary) -> void:
	var started := _ticker.get_instance_id()
	var ending: Variant = await skill.run(_rig, action)
	if _ticker != null and _ticker.get_instance_id() == started:
		_end(ending if ending is Dictionary else {"result": "done"})


func _end(ending: Dictionary) -> void:
	_ending = ending
	_ticker = null
	_rig.firm = false
	_rig.real_time = false
	# The game must see a key go up before the next action can press it again.
	_idle_from = _rig.now() + int(_rig.hands.holds_any())
	if _rig.senses.mode(true) != _mode:
		_idle_from = _rig.now() + SETTLE_FRAMES
	_rig.hands.release_all()
