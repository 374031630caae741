extends RefCounted
## Stands for the walker, which is half of the hooks' code and is compiled only for a player.
## walker.gd says what each method does.

const PtActor := preload("actor.gd")

const PLAIN_SIZE := 8.0

var _actor: PtActor
var _walker: RefCounted


func _init(actor: PtActor) -> void:
	_actor = actor


func calibrate() -> bool:
	return await _loaded().calibrate()


func go(target: Variant, options := {}) -> Dictionary:
	return await _loaded().go(target, options)


func nearest(targets: Array, within: float) -> Variant:
	return _loaded().nearest(targets, within) if _is_needed() else null


func finds_a_nearer(target: Variant) -> bool:
	return await _loaded().finds_a_nearer(target)


func face(target: Variant) -> void:
	await _loaded().face(target)


func steer(target: Variant) -> void:
	_loaded().steer(target)


func halt() -> void:
	if _walker != null:
		_walker.halt()


func nudge() -> bool:
	return await _loaded().nudge() if _is_needed() else false


func roam(options := {}) -> Dictionary:
	return await _loaded().roam(options)


func passable() -> Array[String]:
	var none: Array[String] = []
	return _loaded().passable() if _is_needed() else none


func speed() -> float:
	return _loaded().speed() if _is_needed() else float(_actor.settings.get("speed", size() * 12.0))


func size() -> float:
	return _loaded().size() if _is_needed() else PLAIN_SIZE


func describe() -> Dictionary:
	return _loaded().describe() if _is_needed() else {}


func placement() -> Dictionary:
	return _loaded().placement() if _is_needed() else {}


func chart(sights: Array) -> Dictionary:
	return _loaded().chart(sights)


func _is_needed() -> bool:
	return _walker != null or _actor.player != null


func _loaded() -> RefCounted:
	if _walker == null:
		_walker = _actor.tree.call("load_quietly", "movement/walker.gd").new(_actor)
	return _walker
