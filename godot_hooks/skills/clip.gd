extends "skill.gd"
## Gives the game a stretch of recorded input again, such as what a person played.

const PtClock := preload("../stand_ins/calls/clock.gd")
const PtPlaces := preload("../core/places.gd")

## Each is a line of a recording, with its frame counted from the start of the action.
@export var inputs: Array = []
@export var seconds := 0.0

var _next := 0


func run() -> PtOutcome:
	_rig.firm = true
	_next = 0
	for frame: int in roundi(seconds * PtPlaces.FPS):
		_rig.senses.state.note_press()
		_give_input(frame)
		await _rig.frame
	return PtOutcome.new()


## The next clip may go on from this very frame.
func ends_abruptly() -> bool:
	return true


## The test may allow the error, and a clip cannot be taken up halfway.
func outlasts_errors() -> bool:
	return true


func _give_input(frame: int) -> void:
	while _next < inputs.size() and inputs[_next]["frame"] <= frame:
		_follow(inputs[_next])
		_next += 1


func _follow(line: Dictionary) -> void:
	if line.has("input"):
		_rig.hands.replay(line["input"])
	elif line.has("window"):
		var size := Vector2i(line["window"][0], line["window"][1])
		if _rig.tree.root.size != size:
			_rig.tree.root.size = size
	elif line.has("hold_msec"):
		for _passed: int in int(line["hold_msec"]):
			PtClock.delay_msec(1)
			_rig.notes.worked.emit()
