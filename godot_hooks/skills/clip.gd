extends "skill.gd"
## Gives the game a stretch of recorded input again, such as what a person played.

const PtEventCodec := preload("../input/event_codec.gd")
const PtPlaces := preload("../core/places.gd")

## Each is {frame, input}, with frames counted from the start of the action.
@export var inputs: Array = []
@export var seconds := 0.0

var _codec := PtEventCodec.new()


func run() -> PtOutcome:
	_rig.firm = true
	var next := 0
	for frame: int in roundi(seconds * PtPlaces.FPS):
		_rig.senses.state.note_press()
		while next < inputs.size() and inputs[next]["frame"] <= frame:
			var event := _codec.decode(inputs[next]["input"])
			if event != null:
				_rig.hands.send(event)
			next += 1
		await _rig.frame
	return PtOutcome.new()
