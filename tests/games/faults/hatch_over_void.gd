extends "../kit/space.gd"
## The door moves the player inside one scene.


func _ready() -> void:
	add_block("Yard", AABB(Vector3(-4, -1, -2), Vector3(14, 1, 4)))
	add_block("Island", AABB(Vector3(30, -1, -4), Vector3(8, 1, 8)))
	var hut := add_trigger("Hut", Vector3(36, 1, 0), finish)
	goals = [{"at": add_trigger("Hatch", Vector3(8, 1, 0), _enter.bind(hut))}]


func _enter(hut: Node) -> void:
	player.position = Vector3(60 if broken else 32, 1.5, 0)
	goals = [{"at": hut}]
