extends "../kit/space.gd"


func _ready() -> void:
	add_block("Near", AABB(Vector3(-4, -1, -4), Vector3(8, 1, 8)))
	add_block("Far", AABB(Vector3(16, -1, -4), Vector3(8, 1, 8)))
	var bridge := add_block("Bridge", AABB(Vector3(4, -1, -2), Vector3(12, 1, 4)))
	if broken:
		add_trigger("Crack", Vector3(10, 1, 0), bridge.queue_free)
	goals = [{"at": add_trigger("Hut", Vector3(20, 1, 0), finish)}]
