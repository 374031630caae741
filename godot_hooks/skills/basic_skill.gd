extends RefCounted
## What the performer asks of any skill. It names none of the bot's senses, so a skill that extends
## this in place of skill.gd runs without their being compiled. By itself it lets a few frames pass.
##
## Its exported variables are its arguments, which SKILLS lists in core/skills.py. Its [method run]
## is a coroutine that may be dropped at any await.

const PtEvidence := preload("../core/evidence.gd")
const PtFields := preload("../core/fields.gd")
const PtOrder := preload("../core/order.gd")
const PtOutcome := preload("../core/outcome.gd")

const PtResult := PtOutcome.PtResult  # gdlint: ignore=constant-name

const IDLE_FRAMES := 3

## What it has noticed so far. This outlives an interruption.
var evidence := PtEvidence.new()
## The node or point that the action is aimed at, or null.
var subject: Variant
## Whether it has pressed what it came to press, so that the game moving on is its success.
var has_acted := false

var _order: PtOrder
var _ticked: Signal


## [param ticked] is emitted once a frame, until the action ends.
func begin(order: PtOrder, ticked: Signal) -> void:
	_order = order
	_ticked = ticked
	evidence = PtEvidence.new()
	has_acted = false
	_take_arguments()


func run() -> PtOutcome:
	for _passed: int in IDLE_FRAMES:
		await _ticked
	return PtOutcome.new()


## Whether it goes on through a change of stage, area or mode.
func is_firm() -> bool:
	return true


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


## Whether what it holds stays down for the next action, if that is one of the same kind.
func leaves_keys_down() -> bool:
	return false
