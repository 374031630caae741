class_name Figure
extends Node3D
## The body shared by the player and the villagers, with its walk cycle. It faces +Z.

const STRIDE := 2.6
const SWING := 0.7

## The material of the tunic and sleeves.
@export var clothes: Material
## The material of the hair.
@export var hair: Material
## Whether it wears a straw hat.
@export var has_hat := false

var _phase := 0.0

@onready var _left_leg: Node3D = $LeftLeg
@onready var _right_leg: Node3D = $RightLeg
@onready var _left_arm: Node3D = $LeftArm
@onready var _right_arm: Node3D = $RightArm


func _ready() -> void:
	for part: MeshInstance3D in [$Tunic, $LeftArm/Sleeve, $RightArm/Sleeve]:
		part.material_override = clothes
	($Hair as MeshInstance3D).material_override = hair
	($Hat as Node3D).visible = has_hat


## Moves the limbs on by [param distance] metres of walking.
func stride(distance: float) -> void:
	_phase += distance * STRIDE
	_pose(sin(_phase) * SWING)


## Stands still.
func rest() -> void:
	if _phase != 0.0:
		_phase = 0.0
		_pose(0.0)


## Turns by [param weight] of the way towards [param direction].
func face(direction: Vector3, weight := 1.0) -> void:
	var turn := angle_difference(rotation.y, atan2(direction.x, direction.z))
	if absf(turn) > 0.01:
		rotation.y = wrapf(rotation.y + turn * weight, -PI, PI)


## Strikes with the right arm.
func swing() -> void:
	create_tween().tween_property(_right_arm, "rotation:x", 0.0, 0.25).from(-2.6)


func _pose(angle: float) -> void:
	var forward := Vector3(angle, 0.0, 0.0)
	_left_leg.rotation = forward
	_right_leg.rotation = -forward
	_left_arm.rotation = -forward
	_right_arm.rotation = forward
