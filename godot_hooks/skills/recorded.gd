extends "skill.gd"
## Plays a recorded step of a walkthrough, with none of the bot's knowledge.

const PtStepPlayer := preload("../playback/step_player.gd")

## What run/playback/recorded_steps.py sends.
@export var step := {}

var _player: PtStepPlayer


func _init(rig: PtRig) -> void:
	super(rig)
	_player = PtStepPlayer.new(rig, rig.probes())


func run() -> PtOutcome:
	_rig.firm = true
	_rig.probes().checks.begin(step["checks"], step["may_go"])
	await _player.play(step)
	return PtOutcome.new()


func other_evidence() -> Dictionary:
	return {"played": _player.report}


func acts_after_deferred_calls() -> bool:
	return true


func ends_abruptly() -> bool:
	return true


func outlasts_errors() -> bool:
	return true
