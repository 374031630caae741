extends "skill.gd"
## Makes observations include the objects that the adapter does not list, until the stage ends.


func run() -> PtOutcome:
	_rig.senses.discovery.wanted_in_stage = _rig.senses.world.stage()
	return PtOutcome.new()
