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
var _news := {}


func _init(rig: PtRig) -> void:
	_rig = rig


## Returns whether it has just happened. Not every frame need be looked at.
func look() -> bool:
	var before: Variant = _place
	var seconds := float(_rig.now() - _frame) / PtRig.FPS
	_place = PtPlaces.position_of(_rig.player)
	_frame = _rig.now()
	if _place == null and before != null:
		_news["lost_at"] = PtPlain.position(before)
	if _place == null or typeof(before) != typeof(_place) or before == _place:
		return false
	var step: Variant = _place - before
	# A fall may be of any speed.
	step.y = maxf(step.y, 0.0) if step is Vector3 else minf(step.y, 0.0)
	var walker := _rig.walker
	if step.length() < walker.speed() * seconds * FASTEST + walker.size() * LEAST_BODIES:
		return false
	_news.merge({"lost_at": PtPlain.position(before), "put_at": PtPlain.position(_place)}, true)
	return true


## Since the last call: where the player was "lost_at", and where it was "put_at".
func take() -> Dictionary:
	look()
	var news := _news
	_news = {}
	return news
