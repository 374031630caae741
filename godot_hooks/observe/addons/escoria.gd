extends "addon_reader.gd"
## Reads the player, room, items and globals of the Escoria adventure framework.

const ALL_INPUT := 0
const DEFAULT_STATE := 0
const ITEM_PREFIX := "i/"


func is_busy() -> bool:
	return _player() != null and not is_free()


func is_free() -> bool:
	if _player() == null or autoload.get_tree().paused:
		return false
	var takes_input: bool = autoload.inputs_manager.input_mode == ALL_INPUT
	var is_idle: bool = autoload.event_manager.is_channel_free("_front")
	return takes_input and is_idle and autoload.current_state == DEFAULT_STATE


func answers() -> Dictionary:
	return {"player": _player, "area": _room, "items": _items}


func variables() -> Dictionary:
	return {"escoria.globals": _globals()}


func _globals() -> Dictionary:
	return autoload.globals_manager.get("_globals") if autoload.globals_manager else {}


func _scene() -> Variant:
	var main: Variant = autoload.main
	return main.current_scene if is_instance_valid(main) else null


func _player() -> Node:
	var player: Variant = _scene().get("player") if is_instance_valid(_scene()) else null
	return player if is_instance_valid(player) and player.is_inside_tree() else null


func _room() -> String:
	return str(_scene().get("global_id")) if is_instance_valid(_scene()) else ""


func _items() -> Array:
	var held := []
	for name: String in _globals():
		if name.begins_with(ITEM_PREFIX) and _globals()[name]:
			held.append(name.trim_prefix(ITEM_PREFIX))
	return held
