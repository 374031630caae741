extends RefCounted
## Turns a wish to go somewhere into input, a frame at a time. There is one kind for each way in
## which a game can be steered.

const PtActor := preload("actor.gd")
const PtBody := preload("body.gd")
const PtGait := preload("gait.gd")

## The player's movement on the last frame.
var velocity := Vector3.ZERO

var _actor: PtActor
var _gait: PtGait
var _body: PtBody


func _init(actor: PtActor, gait: PtGait, body: PtBody) -> void:
	_actor = actor
	_gait = gait
	_body = body


## One frame of following the line between two places, straying from it by about so much.
func along(_from: Vector3, _to: Vector3, _tolerance: float) -> void:
	pass


## One frame of heading straight for a place.
func toward(_to: Vector3) -> void:
	pass


## One frame of pushing one way.
func push(_heading: Vector3) -> void:
	pass


## How many frames, up to the last argument, may pass before the line need be looked at again.
func stride(_from: Vector3, _to: Vector3, _tolerance: float, _most: int) -> int:
	return 1


## One frame of turning the view. Returns the angle that is left.
func turn(_direction: Vector3, _with_pitch := false) -> float:
	return 0.0


func run(_on: bool) -> void:
	pass


func halt() -> void:
	pass
