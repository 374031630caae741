extends "../kit/space.gd"


func _ready() -> void:
	add_block("Yard", AABB(Vector3(20 if broken else -4, -1, -4), Vector3(8, 1, 8)))
	goals = [{"at": add_trigger("Hut", Vector3(22 if broken else 3, 1, 0), finish)}]
