extends "walking_skill.gd"
## Walks to a node or a point, and into it if it is a trigger.

## A trigger answers on the next physics step.
const LINGERING_FRAMES := 12


func run() -> PtOutcome:
	var walk := await _approach()
	if walk.is_done():
		has_acted = true
		await _rig.frames(LINGERING_FRAMES)
	return walk
