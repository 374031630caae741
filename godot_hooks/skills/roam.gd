extends "skill.gd"
## Walks to ground that has not been visited yet.


func run() -> PtOutcome:
	if _rig.player == null:
		return _gone("there is no player")
	return _walked(await _rig.walker.roam())
