extends RefCounted
## Walks to ground that has not been visited yet.

const PtRig := preload("../rig.gd")


func run(rig: PtRig, _action: Dictionary) -> Dictionary:
	if rig.player == null:
		return {"result": "gone", "detail": "there is no player"}
	return await rig.walker.roam({"avoid": rig.senses.discovery.to_avoid(null)})
