extends RefCounted
## Closes with an enemy or a breakable thing and strikes it, for one short bout.

const PtGoto := preload("goto.gd")
const PtRig := preload("../rig.gd")

## Between bouts the rules may decide to heal or to turn on another enemy.
const BLOWS := 8
const RECOVERY_FRAMES := 14


func run(rig: PtRig, action: Dictionary) -> Dictionary:
	var enemy: Variant = action["subject"]
	var attempt := int(action["options"].get("attempt", 0))
	var keys: Array = rig.senses.keys.all("attack")
	var key: String = action["options"].get("action", keys[attempt / 2 % keys.size()])
	var state: Dictionary = rig.senses.variables.read(enemy)
	for _blow: int in BLOWS:
		var walk: Dictionary = await PtGoto.approach(rig, action)
		if not PtGoto.is_there(enemy) or walk["result"] != "done":
			return walk
		await rig.walker.face(enemy)
		rig.if_interrupted = {"result": "done"}
		await rig.tap(key)
		await rig.frames(RECOVERY_FRAMES)
		if not PtGoto.is_there(enemy):
			return {"result": "done"}
	if rig.senses.variables.changes(state, enemy).is_empty():
		return {"result": "no_effect", "detail": "%d blows with %s changed nothing" % [BLOWS, key]}
	return {"result": "done"}
