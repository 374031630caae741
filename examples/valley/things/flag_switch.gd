class_name FlagSwitch
extends Node3D
## Scenery that comes or goes with a story flag, colliders and all.

## The flag to watch.
@export var flag := ""
## Whether the flag makes it appear, rather than disappear.
@export var appears := true


func _ready() -> void:
	Flags.changed.connect(_refresh)
	_refresh()


func _refresh() -> void:
	visible = Flags.has(flag) == appears
	process_mode = PROCESS_MODE_INHERIT if visible else PROCESS_MODE_DISABLED
