extends RefCounted
## Lets time pass: for so many seconds, until the screen changes, or until a time of the game's.

const PtRig := preload("../rig.gd")

const LOOK_EVERY := 6


func run(rig: PtRig, action: Dictionary) -> Dictionary:
	var options: Dictionary = action["options"]
	var frames := int(options.get("seconds", 1.0) * PtRig.FPS)
	var until: Dictionary = options.get("until", {})
	var before := _look(rig)
	rig.real_time = options.get("real", false)
	for passed: int in frames:
		await rig.frame
		if passed % LOOK_EVERY != LOOK_EVERY - 1:
			continue
		if until.is_empty():
			if _look(rig) != before:
				return {"result": "interrupted", "detail": "the screen changed"}
		elif _has_come(rig, until):
			break
	return {"result": "done"}


func _has_come(rig: PtRig, until: Dictionary) -> bool:
	var clock: Dictionary = rig.adapter.amounts("clock")
	return until.keys().all(func(unit: String) -> bool: return clock.get(unit, 0) >= until[unit])


func _look(rig: PtRig) -> Array:
	return [rig.senses.menus.signature(), rig.senses.dialogue.read()]
