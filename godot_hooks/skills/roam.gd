extends "skill.gd"
## Walks to ground that has not been visited yet.


func run() -> PtOutcome:
	return _walked(await _rig.walker.roam())
