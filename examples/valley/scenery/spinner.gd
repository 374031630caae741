extends Node3D
## Turns for ever about its own Z axis.

## Radians a second.
@export var speed := 0.5


func _process(delta: float) -> void:
	rotate_z(speed * delta)
