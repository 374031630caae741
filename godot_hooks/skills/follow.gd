extends RefCounted
## Stays near someone who leads the way, until they stop for good.

const PtGoto := preload("goto.gd")
const PtPlaces := preload("../motion/places.gd")
const PtRig := preload("../rig.gd")

const PATIENCE_FRAMES := 240
const LOOK_EVERY := 6


func run(rig: PtRig, action: Dictionary) -> Dictionary:
	var leader: Variant = action["subject"]
	var leash: float = action["options"].get("within", rig.walker.speed())
	var closer := action.merged({"options": {"within": leash * 0.5}}, true)
	var rested_at: Variant = null
	var rested := 0
	while PtGoto.is_there(leader) and rig.player != null:
		var place: Variant = PtPlaces.position_of(leader)
		var moved: bool = rested_at == null or place.distance_to(rested_at) > leash * 0.05
		rested = 0 if moved else rested + LOOK_EVERY
		rested_at = place if moved else rested_at
		if rested > PATIENCE_FRAMES:
			return {"result": "no_effect", "detail": "it stopped leading"}
		var allowed := leash * (0.8 if rested < PATIENCE_FRAMES / 4 else 0.55)
		if place.distance_to(PtPlaces.position_of(rig.player)) > allowed:
			var walk: Dictionary = await PtGoto.approach(rig, closer)
			if walk["result"] != "done":
				return walk
		await rig.frames(LOOK_EVERY)
	return {"result": "done"}
