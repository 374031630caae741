extends "../kit/space.gd"
## There and back over a slanting plank that is narrower than the player, with nothing below.


func _ready() -> void:
	add_block("Near", AABB(Vector3(-4, -1, -4), Vector3(8, 1, 8)))
	add_block("Far", AABB(Vector3(14, -1, -4), Vector3(8, 1, 12)))
	add_block("Plank", AABB(Vector3(3, -1, 2.1), Vector3(12, 1, 0.8))).rotation_degrees.y = -12
	goals = [{"at": add_trigger("Bell", Vector3(18, 1, -2), _ring)}]


func _ring() -> void:
	goals = [{"at": add_trigger("Door", Vector3(-2, 1, -3), finish)}]
