class_name Harvestable
extends Interactable
## A tree that gives something each time it is worked.

@onready var _model: Node3D = $Model


func _use() -> void:
	Game.player.figure.swing()
	var shake := create_tween()
	for angle: float in [0.06, -0.04, 0.0]:
		shake.tween_property(_model, "rotation:z", angle, 0.08)
