extends CharacterBody2D


func _physics_process(_delta: float) -> void:
	position += Input.get_vector("move_left", "move_right", "move_up", "move_down") * 2
