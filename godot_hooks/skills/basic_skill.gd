extends RefCounted
## The base of all skills.
##
## It loads none of the bot's senses, so a skill that extends it instead of skill.gd runs without
## compiling them. By itself it lets a few frames pass.
##
## A skill's exported variables are its arguments, which SKILLS lists in core/skills.py. Its [method
## run] is a coroutine that may be abandoned at any await.

const PtEvidence := preload("../core/evidence.gd")
const PtFields := preload("../core/fields.gd")
const PtOrder := preload("../core/order.gd")
const PtOutcome := preload("../core/outcome.gd")

const PtResult := PtOutcome.PtResult  # gdlint: ignore=constant-name

const IDLE_FRAMES := 3

## What the skill has noticed so far. It is kept if the skill is interrupted.
var evidence := PtEvidence.new()
## The node or point that the action is aimed at, or null.
var subject: Variant
## Whether the skill has made its press, so that an interruption counts as success.
var has_acted := false
## Whether the skill continues after a script error, which the test may allow.
var outlasts_errors := false
## Whether the next action begins on the same frame, with no time for the screen to settle.
var ends_abruptly := false
## Whether the skill runs after the frame's deferred calls. The bot then does not watch the game.
var acts_after_deferred_calls := false
## Whether the keys that the skill holds stay down for the next action, if that has this flag too.
var leaves_keys_down := false

var _order: PtOrder
var _ticked: Signal


## Prepares for an action. [param ticked] is emitted once a frame until the action ends.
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


## Returns whether the skill continues through a change of stage, area or mode.
func is_firm() -> bool:
	return true


## Returns whether the skill's frames must pass at real speed.
func wants_real_time() -> bool:
	return false


## Returns what the skill saw a person or a recording do since the last call.
func take_notes() -> Array[Dictionary]:
	return []


## Returns evidence for which [member evidence] has no field.
func other_evidence() -> Dictionary:
	return {}


func _take_arguments() -> void:
	PtFields.fill(self, _order.options)
