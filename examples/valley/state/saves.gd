extends Node
## Save slots and settings, kept as text files under user://.

## The story in progress was written to its slot.
signal saved

const SLOT_COUNT := 3
const SETTINGS_PATH := "user://settings.cfg"

## The slot being played, from 1.
var slot := 0
## The name typed for that slot.
var slot_name := ""

var _settings := ConfigFile.new()

@onready var _parts: Array[Node] = [Flags, Clock, Vitals, Inventory, Quests, Game]


func _ready() -> void:
	if FileAccess.file_exists(SETTINGS_PATH):
		_settings.load(SETTINGS_PATH)


## Begins a new story in slot [param number], replacing what it held.
func start_new(number: int, typed_name: String) -> void:
	var file := ConfigFile.new()
	file.set_value("slot", "name", typed_name)
	file.save(_path_of(number))
	load_slot(number)


## Plays on from slot [param number].
func load_slot(number: int) -> void:
	var file := read(number)
	slot = number
	slot_name = file.get_value("slot", "name")
	set_setting("last_slot", number)
	for part in _parts:
		part.restore(file.get_value("state", part.name, {}))
	Game.enter_world()


## Writes the story in progress to its slot.
func save() -> Error:
	var file := ConfigFile.new()
	file.set_value("slot", "name", slot_name)
	file.set_value("slot", "day", Clock.day)
	file.set_value("slot", "chapter", Quests.current.chapter)
	for part in _parts:
		file.set_value("state", part.name, part.capture())
	var error := file.save(_path_of(slot))
	if error == OK:
		saved.emit()
	return error


## The contents of slot [param number], or null if it is empty or unreadable.
func read(number: int) -> ConfigFile:
	var file := ConfigFile.new()
	if file.load(_path_of(number)) != OK or not file.has_section_key("slot", "name"):
		return null
	return file


## A value that outlives any one story.
func get_setting(key: String, default: Variant) -> Variant:
	return _settings.get_value("settings", key, default)


## Stores a value that outlives any one story.
func set_setting(key: String, value: Variant) -> void:
	_settings.set_value("settings", key, value)
	_settings.save(SETTINGS_PATH)


func _path_of(number: int) -> String:
	return "user://slot_%d.cfg" % number
