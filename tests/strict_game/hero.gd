class_name Hands
extends CharacterBody2D
## This class and the autoload have names that a careless hook would use too.


func _physics_process(_delta: float) -> void:
	velocity = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * 70.0
	if move_and_slide():
		velocity = Vector2.ZERO
	position = position.clamp(Vector2.ZERO, Vector2(320.0, 180.0))
