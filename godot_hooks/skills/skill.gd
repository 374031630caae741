extends "basic_skill.gd"
## The base of the bot's skills, which act through the rig and look through the senses.

const PtEffects := preload("../observe/effects.gd")
const PtRig := preload("rig.gd")

const PtAspect := PtEffects.PtAspect  # gdlint: ignore=constant-name

const HOLD_LOOK_FRAMES := 40
const LEAST_HOLD_LOOKS := 5
const LONGEST_HOLD_LOOKS := 36

var _rig: PtRig


func _init(rig: PtRig) -> void:
	_rig = rig


func begin(order: PtOrder, ticked: Signal) -> void:
	_rig.frame = ticked
	_rig.firm = false
	subject = _rig.senses.targets.find(order.target, order.position)
	super(order, ticked)


func is_firm() -> bool:
	return _rig.firm


## Taps a key, or holds it if the order says so.
func _press(key: String, frames := PtRig.TAP_FRAMES) -> void:
	has_acted = true
	evidence.pressed.append(key)
	evidence.answered_by = key
	if key in _order.held:
		await _hold(key)
	else:
		await _rig.tap(key, frames)


## Keeps a key down for a good while, and for as long after that as a bar on screen moves.
func _hold(key: String) -> void:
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
