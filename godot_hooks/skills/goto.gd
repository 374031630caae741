extends RefCounted
## Walks to a node or a point, and into it if it is a trigger.

const PtPlaces := preload("../motion/places.gd")
const PtRig := preload("../rig.gd")

## A trigger answers on the next physics step, and a door often after a fade.
const ANSWER_FRAMES := 12
const OPENING_FRAMES := 45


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
	var door := _sliding_door(rig, walk, target)
	if door != null:
		options["avoid"].erase(door)
		await rig.walker.go(door, {"avoid": options["avoid"]})
		await rig.frames(OPENING_FRAMES)
		walk = await rig.walker.go(target, options) if is_there(target) else walk
	if walk["result"] == "gone":
		return {"result": "done", "detail": "it vanished on the way"}
	return walk


## A door that barred the walk, leads to no other area and notices who comes near, or null.
static func _sliding_door(rig: PtRig, walk: Dictionary, target: Variant) -> Node:
	var nearest: Node = null
	var place: Variant = PtPlaces.position_of(target) if is_there(target) else null
	var least := INF
	for path: String in walk.get("evidence", {}).get("blockers", []) if place != null else []:
		var from := rig.tree.current_scene if path.is_relative_path() else rig.tree.root
		var door := from.get_node_or_null(path) if from != null else null
		if door == null or is_same(door, target) or not rig.senses.discovery.may_slide_open(door):
			continue
		if door.global_position.distance_to(place) < least:
			least = door.global_position.distance_to(place)
			nearest = door
	return nearest


static func is_there(target: Variant) -> bool:
	if typeof(target) == TYPE_OBJECT:
		return is_instance_valid(target) and target.is_inside_tree()
	return target != null
