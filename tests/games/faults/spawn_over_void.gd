extends "../kit/space.gd"


func _ready() -> void:
	add_block("Yard", AABB(Vector3(-4, -1, -4), Vector3(8, 1, 8)))
	add_block("Island", AABB(Vector3(30, -1, -4), Vector3(8, 1, 8)))
	goals = [{"at": add_trigger("Ferry", Vector3(3, 1, 0), _sail)}]


func _sail() -> void:
	area = "island"
	player.position = Vector3(25 if broken else 32, 1.5, 0)
	goals = [{"at": add_trigger("Hut", Vector3(36, 1, 0), finish)}]
