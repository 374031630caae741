extends Node3D
## A prop that exists only while a fault is on.

## One of [constant Faults.NAMES].
@export var fault := ""


func _ready() -> void:
	if not Faults.is_on(fault):
		queue_free()
