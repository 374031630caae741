extends RefCounted
## Notices the game putting the player somewhere else, as a door inside one scene does.

const PtPlaces := preload("../motion/places.gd")
const PtPlain := preload("../plain.gd")
const PtRig := preload("../rig.gd")

## No dash is this many times faster than walking.
const FASTEST := 6.0
const LEAST_BODIES := 6.0

var _rig: PtRig
var _place: Variant
var _frame := 0
var _put_at: Variant


func _init(rig: PtRig) -> void:
	_rig = rig


## Returns whether it has just happened. Not every frame need be looked at.
func look() -> bool:
	var before: Variant = _place
	var seconds := float(_rig.now() - _frame) / PtRig.FPS
	_place = PtPlaces.position_of(_rig.player)
	_frame = _rig.now()
	if _place == null or typeof(before) != typeof(_place) or before == _place:
		return false
	var step: Variant = _place - before
	# A fall may be of any speed.
	step.y = maxf(step.y, 0.0) if step is Vector3 else minf(step.y, 0.0)
	var walker := _rig.walker
	if step.length() < walker.speed() * seconds * FASTEST + walker.size() * LEAST_BODIES:
		return false
	_put_at = PtPlain.position(_place)
	return true


## {"put_at": position} if that has happened since the last call, or else {}.
func take() -> Dictionary:
	look()
	var put_at: Variant = _put_at
	_put_at = null
	return {} if put_at == null else {"put_at": put_at}
