extends RefCounted
## The base of every skill. Its exported variables are its arguments, which SKILLS lists in
## core/skills.py. Its [method run] is a coroutine that may be dropped at any await.

const PtEffects := preload("../observe/effects.gd")
const PtEvidence := preload("../core/evidence.gd")
const PtFields := preload("../core/fields.gd")
const PtOrder := preload("../core/order.gd")
const PtOutcome := preload("../core/outcome.gd")
const PtRig := preload("rig.gd")

const PtAspect := PtEffects.PtAspect  # gdlint: ignore=constant-name
const PtResult := PtOutcome.PtResult  # gdlint: ignore=constant-name

const HOLD_LOOK_FRAMES := 40
const LEAST_HOLD_LOOKS := 5
const LONGEST_HOLD_LOOKS := 36

## What it has noticed so far. This outlives an interruption.
var evidence: PtEvidence
## The node or point that the action is aimed at, or null.
var subject: Variant
## Whether it has pressed what it came to press, so that the game moving on is its success.
var has_acted := false

var _rig: PtRig
var _order: PtOrder


func _init(rig: PtRig) -> void:
	_rig = rig


func begin(order: PtOrder) -> void:
	_order = order
	subject = _rig.senses.targets.find(order.target, order.position)
	evidence = PtEvidence.new()
	has_acted = false
	_take_arguments()


func run() -> PtOutcome:
	await _rig.frame
	return PtOutcome.new()


## Whether its frames must pass at real speed.
func wants_real_time() -> bool:
	return false


## Whether it plays on through a script error.
func outlasts_errors() -> bool:
	return false


## Whether the next action begins at once, with no time for the screen to settle.
func ends_abruptly() -> bool:
	return false


## Whether it is given each frame in its final state, and is left to it by the bot's own senses.
func acts_after_deferred_calls() -> bool:
	return false


## What it saw of somebody else's play since it was last asked.
func take_notes() -> Array[Dictionary]:
	return []


## Evidence that has no place in [member evidence].
func other_evidence() -> Dictionary:
	return {}


func _take_arguments() -> void:
	PtFields.fill(self, _order.options)


func _press(key: String, frames := PtRig.TAP_FRAMES) -> void:
	has_acted = true
	evidence.pressed.append(key)
	evidence.answered_by = key
	await _rig.tap(key, frames)


## Keeps a key down for a good while, and for as long after that as a bar on screen moves.
func _hold(key: String) -> void:
	has_acted = true
	evidence.pressed.append(key)
	evidence.answered_by = key
	_rig.hands.hold(key)
	var shown: Array = []
	for look: int in LONGEST_HOLD_LOOKS:
		var before := shown
		shown = _rig.senses.screen.gauges()
		if look >= LEAST_HOLD_LOOKS and shown == before:
			break
		_rig.senses.state.note_press()
		await _rig.frames(HOLD_LOOK_FRAMES)
	_rig.hands.release(key)
	await _rig.frame


## Waits until something has happened since [param mark]. Returns whether it did in time.
func _settle(mark: PtEffects.PtMark, frames: int, look_every := 1) -> bool:
	for _look: int in frames / look_every:
		if _rig.senses.effects.happened_since(mark) or _has_other_answer():
			return true
		await _rig.frames(look_every)
	evidence.answered_by = ""
	return false


## For an answer that no mark shows.
func _has_other_answer() -> bool:
	return false


func _mark(aspects: int) -> PtEffects.PtMark:
	return _rig.senses.effects.mark(aspects, subject)


## Takes over the walker's answer, which is in the form that a game's own skill gets.
func _walked(answer: Dictionary) -> PtOutcome:
	PtFields.fill(evidence, answer["evidence"])
	return PtOutcome.new(PtResult[answer["result"].to_upper()], answer["detail"])


func _gone(detail := "it is no longer on screen") -> PtOutcome:
	return PtOutcome.new(PtResult.GONE, detail)


func _no_effect(detail: String) -> PtOutcome:
	return PtOutcome.new(PtResult.NO_EFFECT, detail)
