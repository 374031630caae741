extends "skill.gd"
## Gives the game some recorded input again, such as what a person played.

const PtInputPlayer := preload("../playback/input_player.gd")
const PtPlaces := preload("../core/places.gd")

## Each is a line of a recording, with its frame counted from the start of the action.
@export var inputs: Array = []
@export var seconds := 0.0

var _next := 0
var _input: PtInputPlayer


func _init(rig: PtRig) -> void:
	super(rig)
	_input = PtInputPlayer.new(rig)


func run() -> PtOutcome:
	_rig.firm = true
	_next = 0
	for frame: int in roundi(seconds * PtPlaces.FPS):
		_rig.senses.state.note_press()
		_give_input(frame)
		await _rig.keep_time()
	return PtOutcome.new()


## The next clip may go on from this very frame.
func ends_abruptly() -> bool:
	return true


## The test may allow the error, and a clip cannot be taken up halfway.
func outlasts_errors() -> bool:
	return true


func _give_input(frame: int) -> void:
	while _next < inputs.size() and inputs[_next]["frame"] <= frame:
		_input.give(inputs[_next])
		_next += 1
