extends "addon_reader.gd"
## Reads the player, items, dialogue and state of the Popochiu 2 adventure framework.

const PtVariables := preload("../variables.gd")

## These variables are not story state. They change with every visit, click or step.
const BOOKKEEPING: Array[String] = [
	"script_name", "scene", "visited_first_time", "visited_times",
	"characters", "walkable_areas", "regions"
]

var _variables := PtVariables.new()
var _rooms: Node
var _characters: Node
var _inventory: Node
var _dialogs: Node
var _interface: Node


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
	while label is Control and not is_a(label, &"PopochiuDialogText"):
		label = label.get_parent()
	return label is Control


func key_for(label: Node) -> String:
	return "mouse:1" if is_line(label) else ""


func answers() -> Dictionary:
	return {"player": _player, "items": _items, "hand": _hand}


func variables() -> Dictionary:
	var room: Variant = _rooms.current
	var all := {"Popochiu.room": room.script_name if is_instance_valid(room) else ""}
	var states: Array = _rooms.rooms_states.values()
	for holder: Variant in _characters._characters.values() + _inventory._item_instances.values():
		states.append(holder.get("state") if is_instance_valid(holder) else null)
	for state: Variant in states.filter(func(it: Variant) -> bool: return it is Resource):
		for name: String in _variables.names_in(state):
			if not name in BOOKKEEPING:
				var value: Variant = state.get(name)
				var key := "Popochiu.%s.%s" % [state.script_name, name]
				all[key] = _hidden_among(value) if name in ["props", "hotspots"] else value
	for name: String in _dialogs.trees:
		var is_offered := func(it: Resource) -> bool: return it.visible and not it.disabled
		all["Popochiu.%s.options" % name] = _dialogs.trees[name].options.map(is_offered)
	return all


func _hidden_among(objects: Dictionary) -> Array:
	return objects.keys().filter(func(it: String) -> bool: return not objects[it].get("visible", true))


func _player() -> Variant:
	return _characters.player if is_instance_valid(_characters.player) else null


func _items() -> Array:
	return _inventory.items


func _hand() -> String:
	return _inventory.active.script_name if is_instance_valid(_inventory.active) else ""
