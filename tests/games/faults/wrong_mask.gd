extends "../kit/flat.gd"


func _ready() -> void:
	var plate := add_trigger("Plate", Vector2(300, 100), finish)
	plate.collision_mask = 4 if broken else 1
	goals = [{"at": plate}]
