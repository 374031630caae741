extends "../kit/space.gd"


func _ready() -> void:
	var height := 1.1 if broken else 0.6
	add_block("Yard", AABB(Vector3(-4, -1, -4), Vector3(8, 1, 8)))
	add_block("Ledge", AABB(Vector3(4, -1, -4), Vector3(6, 1 + height, 8)))
	goals = [{"at": add_trigger("Flag", Vector3(8, height + 1, 0), finish)}]
