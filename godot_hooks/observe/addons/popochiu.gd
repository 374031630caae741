extends "addon_reader.gd"
## Popochiu 2.

var _rooms: Node
var _characters: Node
var _inventory: Node
var _dialogs: Node
var _interface: Node


func is_autoload(node: Node) -> bool:
	return _is_a(node, &"Popochiu")


func listen() -> void:
	_rooms = _autoload_of(&"PopochiuIRoom")
	_characters = _autoload_of(&"PopochiuICharacter")
	_inventory = _autoload_of(&"PopochiuIInventory")
	_dialogs = _autoload_of(&"PopochiuIDialog")
	_interface = _autoload_of(&"PopochiuIGraphicInterface")
	_characters.character_spoke.connect(stepped.emit.unbind(2))


func owns(node: Node) -> bool:
	var script: Script = node.get_script()
	var base: Script = script.get_base_script() if script != null else null
	return [script, base].any(
		func(it: Script) -> bool: return it != null and "addons/popochiu/" in it.resource_path
	)


func is_busy() -> bool:
	return _interface.is_blocked or _dialogs.active or not autoload.in_room


func is_free() -> bool:
	return not (is_busy() or autoload.get_tree().paused)


func is_line(label: Node) -> bool:
	while label is Control and not _is_a(label, &"PopochiuDialogText"):
		label = label.get_parent()
	return label is Control


func key_for(label: Node) -> String:
	return "mouse:1" if autoload != null and is_line(label) else ""


func answers() -> Dictionary:
	return {"player": _player, "items": _items, "hand": _hand}


func variables() -> Dictionary:
	var room: Variant = _rooms.current
	return {"Popochiu.room": room.script_name if is_instance_valid(room) else ""}


func _player() -> Variant:
	return _characters.player if is_instance_valid(_characters.player) else null


func _items() -> Array:
	return _inventory.items


func _hand() -> String:
	return _inventory.active.script_name if is_instance_valid(_inventory.active) else ""
