extends "walking_skill.gd"
## Walks to a node or a point, and into it if it is a trigger.

## A trigger answers on the next physics step.
const LINGERING_FRAMES := 12
const LEAVING_FRAMES := 60
const THRESHOLD_BODIES := 4.0

## Whether to walk on past a point, as over the edge of a room.
@export var through := false


func run() -> PtOutcome:
	var is_a_point := subject is Vector2 or subject is Vector3
	if is_a_point and (through or _order.target in _rig.guidance.exits):
		return await _walk_out()
	var walk := await _approach()
	if walk.is_done():
		has_acted = true
		await _rig.frames(LINGERING_FRAMES)
	return walk


## Beyond a room's edge there is no ground to plan on, so the last steps are taken blind.
func _walk_out() -> PtOutcome:
	await _rig.walker.calibrate()
	var walk := await _approach({"within": maxf(within, _rig.walker.size() * THRESHOLD_BODIES)})
	if not walk.is_done() or _rig.player == null:
		return walk
	has_acted = true
	var beyond: Variant = subject + (subject - _rig.player.global_position)
	for _frame: int in LEAVING_FRAMES:
		_rig.walker.steer(beyond)
		await _rig.frame
	return _no_effect("it led nowhere")
