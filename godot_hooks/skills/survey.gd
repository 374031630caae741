extends RefCounted
## For the rest of this stage, has observations include the things that the adapter does not list.

const PtRig := preload("../rig.gd")


func run(rig: PtRig, _action: Dictionary) -> Dictionary:
	rig.senses.surveyed_stage = rig.senses.stage()
	return {"result": "done"}
