extends "skill.gd"
## For the rest of this stage, has observations include the things that the adapter does not list.


func run() -> PtOutcome:
	_rig.senses.discovery.wanted_in_stage = _rig.senses.world.stage()
	return PtOutcome.new()
