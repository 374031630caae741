extends "../kit/space.gd"
## A 3D room with no floor and no gravity.


func _ready() -> void:
	add_block("Screen", AABB(Vector3(-2, 0, -4), Vector3(4, 3, 0.5)))
	goals = [{"at": add_trigger("Lamp", Vector3(0, 1, -8), finish)}]


func _physics_process(_delta: float) -> void:
	var flat := Input.get_vector("move_left", "move_right", "move_forward", "move_back") * SPEED
	player.velocity = Vector3(flat.x, 0, flat.y)
	player.move_and_slide()
