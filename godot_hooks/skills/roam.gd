extends "skill.gd"
## Walks to ground that has not been visited yet.


func run() -> PtOutcome:
	return _outcome_of_walk(await _rig.walker.roam())
