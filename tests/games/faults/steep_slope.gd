extends "../kit/space.gd"


func _ready() -> void:
	var angle := deg_to_rad(50 if broken else 40)
	var top := Vector3(4, 0, 0) + Vector3(cos(angle), sin(angle), 0) * 8
	add_block("Yard", AABB(Vector3(-4, -1, -4), Vector3(10, 1, 8)))
	add_block("Summit", AABB(top + Vector3(0, -1, -4), Vector3(5, 1, 8)))
	var slope := add_block("Slope", AABB(Vector3.ZERO, Vector3(8, 1, 8)))
	slope.rotation.z = angle
	slope.position = top.lerp(Vector3(4, 0, 0), 0.5) - slope.basis.y * 0.5
	goals = [{"at": add_trigger("Flag", top + Vector3(3, 1, 0), finish)}]
