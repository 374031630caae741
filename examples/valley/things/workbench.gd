class_name Workbench
extends Interactable
## Opens the crafting screen.

## What can be made here.
@export var recipes: Array[Recipe] = []


func _use() -> void:
	Game.station_opened.emit(self)
