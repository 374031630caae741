extends "walking_skill.gd"
## Walks to a node or a point, and into it if it is a trigger.

## How long to wait after arriving, since a trigger only reacts on a later physics step.
const TRIGGER_FRAMES := 12
const LEAVING_FRAMES := 60
const EDGE_BODY_SIZES := 4.0

## Whether to keep walking past a point, such as the edge of a room.
@export var through := false


func run() -> PtOutcome:
	var is_a_point := subject is Vector2 or subject is Vector3
	if is_a_point and (through or _order.target in _rig.guidance.exits):
		return await _walk_out()
	var walk := await _approach()
	if walk.is_done():
		has_acted = true
		await _rig.frames(TRIGGER_FRAMES)
	return walk


## Walks to a point and straight on, since there is no ground to plan on beyond a room's edge.
func _walk_out() -> PtOutcome:
	await _rig.walker.calibrate()
	var walk := await _approach({"within": maxf(within, _rig.walker.size() * EDGE_BODY_SIZES)})
	if not walk.is_done() or _rig.player == null:
		return walk
	has_acted = true
	var beyond: Variant = subject + (subject - _rig.player.global_position)
	for _frame: int in LEAVING_FRAMES:
		_rig.walker.steer(beyond)
		await _rig.frame
	return _no_effect("it led nowhere")
