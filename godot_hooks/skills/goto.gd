extends RefCounted
## Walks to a node or a point, and into it if it is a trigger.

const PtRig := preload("../rig.gd")

## A trigger answers on the next physics step, and a door often after a fade.
const ANSWER_FRAMES := 12


func run(rig: PtRig, action: Dictionary) -> Dictionary:
	var walk: Dictionary = await approach(rig, action)
	if walk["result"] == "done":
		rig.if_interrupted = {"result": "done"}
		await rig.frames(ANSWER_FRAMES)
	return walk


## The walker's result, by a way that keeps out of other doors. [param extra] adds walker options.
static func approach(rig: PtRig, action: Dictionary, extra := {}) -> Dictionary:
	var target: Variant = action["subject"]
	if not is_there(target) or rig.player == null:
		return {"result": "gone", "detail": "it is no longer there"}
	var options := extra.merged({"avoid": rig.senses.discovery.to_avoid(target)})
	options["attempt"] = int(options.get("attempt", action["options"].get("attempt", 0)))
	if action["options"].has("within"):
		options["within"] = action["options"]["within"]
	var walk: Dictionary = await rig.walker.go(target, options)
	if walk["result"] == "gone":
		return {"result": "done", "detail": "it vanished on the way"}
	return walk


static func is_there(target: Variant) -> bool:
	if typeof(target) == TYPE_OBJECT:
		return is_instance_valid(target) and target.is_inside_tree()
	return target != null
