extends RefCounted
## Closes with an enemy or a breakable thing and strikes it, for one short bout.
##
## Touching an enemy often hurts. So unless told the reach, it strikes from well off, comes nearer
## with each miss, and remembers from how far a blow told.

const PtDiscovery := preload("../senses/discovery.gd")
const PtGoto := preload("goto.gd")
const PtPlaces := preload("../motion/places.gd")
const PtRig := preload("../rig.gd")

## Between bouts the rules may decide to heal or to turn on another enemy.
const BLOWS := 8
const RECOVERY_FRAMES := 18
## The distances to strike from, in body radii. At 0 the two touch.
const RANGES: Array[float] = [4.0, 3.2, 2.5, 0.0]
## An enemy that was just hit may be proof against the next blows.
const MISSES_AFTER_A_HIT := 3
const TOO_NEAR := 0.85

## For each kind of enemy, an index into RANGES.
var _ranges: Dictionary[String, int] = {}
var _misses_left: Dictionary[String, int] = {}


func run(rig: PtRig, action: Dictionary) -> Dictionary:
	var enemy: Variant = action["subject"]
	var attempt := int(action["options"].get("attempt", 0))
	var keys: Array = rig.senses.keys.all("attack")
	var key: String = action["options"].get("action", keys[attempt / 2 % keys.size()])
	var state: Dictionary = rig.senses.variables.read(enemy)
	var told := false
	for _blow: int in BLOWS:
		var reach := _reach(rig, action)
		var extra := {"within": reach} if reach > 0.0 else {}
		var walk: Dictionary = await PtGoto.approach(rig, action, extra)
		if not PtGoto.is_there(enemy) or walk["result"] != "done":
			return walk
		await rig.walker.face(enemy)
		var before := _condition(enemy)
		rig.if_interrupted = {"result": "done"}
		await rig.tap(key)
		await _recover(rig, enemy, reach)
		if not PtGoto.is_there(enemy):
			return {"result": "done"}
		var hit := _condition(enemy) != before
		told = told or hit
		_learn(enemy, hit)
	if not told and rig.senses.variables.changes(state, enemy).is_empty():
		return {"result": "no_effect", "detail": "%d blows with %s changed nothing" % [BLOWS, key]}
	return {"result": "done"}


func _reach(rig: PtRig, action: Dictionary) -> float:
	var enemy: Variant = action["subject"]
	if action["options"].has("within") or not _may_hurt(enemy):
		return action["options"].get("within", 0.0)
	return RANGES[_ranges.get(PtDiscovery.kind_of(enemy), 0)] * rig.walker.size()


func _learn(enemy: Variant, hit: bool) -> void:
	if not _may_hurt(enemy):
		return
	var kind := PtDiscovery.kind_of(enemy)
	_misses_left[kind] = MISSES_AFTER_A_HIT if hit else _misses_left.get(kind, 1) - 1
	if _misses_left[kind] <= 0:
		_ranges[kind] = mini(_ranges.get(kind, 0) + 1, RANGES.size() - 1)


## Waits for the swing to end, giving ground to an enemy that presses in.
func _recover(rig: PtRig, enemy: Variant, reach: float) -> void:
	for _frame: int in RECOVERY_FRAMES:
		var here: Variant = PtPlaces.position_of(rig.player)
		var there: Variant = PtPlaces.position_of(enemy)
		# In 3D a step back may be a step off a ledge.
		if here is Vector2 and _may_hurt(enemy) and here.distance_to(there) < reach * TOO_NEAR:
			rig.walker.steer(here + there.direction_to(here) * reach)
		else:
			rig.walker.halt()
		await rig.frame
	rig.walker.halt()


## A crate or a tree is solid and stays where it is. Anything else may hit back.
func _may_hurt(enemy: Variant) -> bool:
	if typeof(enemy) != TYPE_OBJECT or not PtGoto.is_there(enemy):
		return false
	var solids: Array = [enemy] + enemy.get_children()
	return not solids.any(_is_prop)


func _is_prop(it: Node) -> bool:
	return it is StaticBody2D or it is StaticBody3D or it is RigidBody2D or it is RigidBody3D


## Its health may be kept by itself or by the node that it is part of.
func _condition(enemy: Variant) -> Array:
	if typeof(enemy) != TYPE_OBJECT or not PtGoto.is_there(enemy):
		return []
	return [PtDiscovery.health_of(enemy), PtDiscovery.health_of(enemy.get_parent())]
