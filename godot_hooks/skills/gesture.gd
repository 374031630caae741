extends "skill.gd"
## Gives raw input for an exact number of frames, whatever the game does meanwhile.

const PtPointer := preload("../stand_ins/calls/pointer.gd")

## The phases, in order. Each lasts its "frames" and holds its "keys". Over that time it moves the
## mouse "by" so much, or "to" a node's "id" or a place "at", which may be "on_screen".
@export var inputs: Array = []


func run() -> PtOutcome:
	_rig.firm = true
	var pointer := _rig.tree.root.get_final_transform().affine_inverse() * PtPointer.position()
	for phase: Dictionary in inputs:
		var keys: Array = phase.get("keys", [])
		for key: String in keys:
			if not _rig.hands.can(key):
				return _gone('the game has no input action or key "%s"' % key)
		var by: Array = phase.get("by", [])
		var way := Vector2(by[0], by[1]) if by else Vector2.ZERO
		if phase.has("to"):
			var spots := _spots_of(phase["to"])
			if spots.is_empty():
				return PtOutcome.new(PtResult.UNREACHABLE, "it is not on screen")
			way = spots[0] - pointer
		_rig.hands.release_all(keys)
		keys.map(_rig.hands.hold)
		for _passed: int in int(phase["frames"]):
			if keys or way:
				_rig.senses.state.note_press()
			if by and PtPointer.is_captured():
				_rig.hands.look(way / phase["frames"])
			elif by or phase.has("to"):
				pointer += way / phase["frames"]
				_rig.hands.point(pointer)
			await _rig.keep_time()
	return PtOutcome.new()


## The next step begins on this very frame, so that a key can stay down from one line to the next.
func ends_abruptly() -> bool:
	return true


func leaves_keys_down() -> bool:
	return true


## The test may allow the error, and the frames must not begin again.
func outlasts_errors() -> bool:
	return true


func _spots_of(target: Dictionary) -> Array:
	if target["on_screen"]:
		return [Vector2(target["at"][0], target["at"][1])]
	var found: Variant = _rig.senses.targets.find(target["id"], target["at"])
	return _rig.senses.screen.projection.spots_on(found) if found != null else []
