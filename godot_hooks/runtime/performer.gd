extends RefCounted
## Runs one skill at a time, and ends it when the game moves on or its time is up.

const PtEvidence := preload("../core/evidence.gd")
const PtFields := preload("../core/fields.gd")
const PtOrder := preload("../core/order.gd")
const PtOutcome := preload("../core/outcome.gd")
const PtRig := preload("../skills/rig.gd")
const PtSenses := preload("../observe/senses.gd")
const PtSkill := preload("../skills/skill.gd")

const PtResult := PtOutcome.PtResult  # gdlint: ignore=constant-name

## Each is a file in skills/.
const BUILT_IN: Array[String] = [
	"advance",
	"check",
	"choose",
	"clip",
	"fight",
	"follow",
	"goto",
	"hover",
	"identify",
	"inspect",
	"press",
	"probe",
	"recorded",
	"roam",
	"survey",
	"type",
	"use",
	"wait",
	"watch"
]
## A fade that begins as a screen closes shows only this much later.
const SETTLE_FRAMES := 3
## With no player, a screen may come and go at once, so a young action looks on every frame.
const ALERT_FRAMES := 120
const MOST_CHANGES := 24


## Owns the signal that a skill awaits. Freeing it drops the skill wherever it is.
class PtTicker:
	signal ticked


var _rig: PtRig
var _senses: PtSenses
var _skills: Dictionary[String, PtSkill] = {}
var _skill: PtSkill
var _order := PtOrder.new()
var _ticker: PtTicker
var _outcome := PtOutcome.new()
var _began := 0
var _idle_from := 0
## How things stood when the action began.
var _mode := ""
var _area := ""
var _goals: Array = []
var _reading := {}
var _things: Array = []


func _init(rig: PtRig) -> void:
	_rig = rig
	_senses = rig.senses
	_skill = PtSkill.new(rig)
	_skill.begin(_order)


func learn(name: String, skill: PtSkill) -> void:
	_skills[name] = skill


## The one that is running, or that ran last.
func skill() -> PtSkill:
	return _skill


func is_idle() -> bool:
	if _ticker != null:
		return false
	if _skill.ends_abruptly():
		return true
	_senses.fades.sample(_rig.now())
	return _rig.now() >= _idle_from and not _senses.fades.is_moving()


func wants_real_time() -> bool:
	return _ticker != null and _skill.wants_real_time()


func start(order: PtOrder) -> void:
	if not _knows(order.skill):
		return
	_ticker = PtTicker.new()
	_rig.frame = _ticker.ticked
	_order = order
	_skill = _skills[order.skill]
	_skill.begin(order)
	_began = _rig.now()
	_mode = _senses.mode()
	_area = _senses.world.area()
	_goals = _rig.adapter.wanted()
	_things = _senses.discovery.present()
	_senses.state.attend_to(_skill.subject)
	_reading = _senses.state.read()
	_senses.screen.start_listening()
	_senses.fades.begin_action()
	_perform()


## Lets the skill have this frame.
func step() -> void:
	if _ticker == null:
		return
	var age := _rig.now() - _began
	if age > _order.frames:
		_end(PtOutcome.new(PtResult.TIMED_OUT))
	elif age % PtSenses.WATCH_FRAMES == 0 or (_rig.player == null and age < ALERT_FRAMES):
		if not _skill.acts_after_deferred_calls():
			_watch(age)
	# The skill may end inside the signal, which must outlive that.
	var ticker := _ticker
	if ticker != null:
		ticker.ticked.emit()


func interrupt(reason: String, even_if_firm := false) -> void:
	if _ticker != null and (even_if_firm or not _rig.firm):
		_end(PtOutcome.new(PtResult.DONE if _skill.has_acted else PtResult.INTERRUPTED, reason))


## A person ends the action. Its evidence says when, so that it can be played again just so.
func break_off(reason: String) -> void:
	if _ticker != null:
		_skill.evidence.cut_at = _rig.now() - _began
		_end(PtOutcome.new(PtResult.INTERRUPTED, reason))


## How the last action ended, and what it changed: the twin of Outcome in core/steps.py.
func outcome() -> Dictionary:
	var evidence := _skill.evidence
	PtFields.fill(evidence, _rig.displacement.take(_order.target))
	if _senses.world.area() == _area:
		var things := _senses.discovery.present()
		evidence.went = _without(_things, things)
		evidence.came = _without(things, _things) if _things else []
	var changes := _senses.state.changes_since(_reading)
	for name: String in changes.keys().slice(MOST_CHANGES):
		changes.erase(name)
	return {
		"result": _outcome.result_name(),
		"detail": _outcome.detail,
		"changes": changes,
		"said": _senses.screen.heard(),
		"evidence": _skill.other_evidence().merged(PtFields.changed(evidence, PtEvidence.new())),
	}


## A built-in skill is compiled when it is first needed.
func _knows(name: String) -> bool:
	if not _skills.has(name) and name in BUILT_IN:
		_skills[name] = _rig.tree.call("load_quietly", "skills/%s.gd" % name).new(_rig)
	if not _skills.has(name):
		var problem := 'There is no skill "%s". Add it in skills(), or use one of: %s.'
		var own := _skills.keys().filter(func(it: String) -> bool: return not it in BUILT_IN)
		_rig.adapter.complain(problem % [name, ", ".join(BUILT_IN + own)])
	return _skills.has(name)


func _watch(age: int) -> void:
	var looks_closely := age % PtSenses.GOAL_FRAMES == 0
	if looks_closely:
		_senses.fades.sample(_rig.now())
	if _rig.displacement.look(_order.target) and _order.target in _rig.guidance.exits:
		_end(PtOutcome.new(PtResult.DONE, "it led somewhere else"))
	elif _senses.world.area() != _area:
		interrupt("the area changed")
	elif _senses.mode(true) != _mode:
		interrupt("the game went from %s to %s" % [_mode, _senses.mode()])
	elif looks_closely:
		_watch_goals()


func _watch_goals() -> void:
	var goals := _rig.adapter.wanted()
	var subject: Variant = _skill.subject
	if typeof(subject) == TYPE_NIL and goals != _goals:
		interrupt("the goals changed")
	elif is_instance_valid(subject):
		var id: int = subject.get_instance_id()
		if _goals.has(id) and not goals.has(id):
			interrupt("it is no longer wanted")


func _perform() -> void:
	var started := _ticker.get_instance_id()
	var ending: PtOutcome = await _skill.run()
	if _ticker != null and _ticker.get_instance_id() == started:
		_end(ending if ending != null else PtOutcome.new())


func _end(ending: PtOutcome) -> void:
	_outcome = ending
	_ticker = null
	_rig.firm = false
	# The game must see a key go up before the next action can press it again.
	_idle_from = _rig.now() + int(_rig.hands.holds_any())
	if _senses.mode(true) != _mode:
		_idle_from = _rig.now() + SETTLE_FRAMES
	_rig.hands.release_all()


func _without(ids: Array, others: Array) -> Array:
	if ids == others:
		return []
	return ids.filter(func(id: String) -> bool: return not others.has(id)).slice(0, MOST_CHANGES)
