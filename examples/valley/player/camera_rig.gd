class_name CameraRig
extends Node3D
## Carries the camera round the player. Its spring arm keeps buildings out of the way.

const TURN_SPEED := 2.2

@onready var _arm: SpringArm3D = $Arm


func _physics_process(delta: float) -> void:
	var turn := Input.get_axis("camera_right", "camera_left")
	if turn != 0.0 and Game.player.has_control():
		rotation.y = wrapf(rotation.y + turn * TURN_SPEED * delta, -PI, PI)


## Looks down into a room, or out across the land.
func frame(indoors: bool) -> void:
	_arm.rotation_degrees.x = -42.0 if indoors else -17.0
	_arm.spring_length = 9.0 if indoors else 8.0
