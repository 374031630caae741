extends "walking_skill.gd"
## Stays near a character who leads the player, until that character stops for good.

const LONGEST_STOP_FRAMES := 240
const LOOK_EVERY := 6


func run() -> PtOutcome:
	var farthest: float = within if within > 0.0 else _rig.walker.speed()
	var rested_at: Variant = null
	var rested := 0
	while PtLocate.is_there(subject) and _rig.player != null:
		var place: Variant = PtLocate.position_of(subject)
		var moved: bool = rested_at == null or place.distance_to(rested_at) > farthest * 0.05
		rested = 0 if moved else rested + LOOK_EVERY
		rested_at = place if moved else rested_at
		if rested > LONGEST_STOP_FRAMES:
			return _no_effect("it stopped leading")
		var allowed := farthest * (0.8 if rested < LONGEST_STOP_FRAMES / 4 else 0.55)
		if place.distance_to(PtLocate.position_of(_rig.player)) > allowed:
			var walk := await _approach({"within": farthest * 0.5, "attempt": 0})
			if not walk.is_done():
				return walk
		await _rig.frames(LOOK_EVERY)
	return PtOutcome.new()
