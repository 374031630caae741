extends "../kit/space.gd"


func _ready() -> void:
	var depth := 3.0 if broken else 0.5
	add_block("Yard", AABB(Vector3(-4, -5, -4), Vector3(8, 5, 8)))
	add_block("PitFloor", AABB(Vector3(4, -5, -4), Vector3(5, 5 - depth, 8)))
	var flag := add_trigger("Flag", Vector3(-3, 1, 0), _raise)
	var coin := add_trigger("Coin", Vector3(7, 1 - depth, 0), _take.bind(flag))
	goals = [{"at": coin}]


func _take(flag: Node) -> void:
	items = {"coin": 1}
	goals = [{"at": flag}]


func _raise() -> void:
	if items:
		finish()
