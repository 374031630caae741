extends "../kit/flat.gd"


func _ready() -> void:
	var lever := add_thing("Lever", Vector2(300, 100), finish)
	if broken:
		lever.body_entered.disconnect(lever.body_entered.get_connections()[0]["callable"])
	add_thing("Cat", Vector2(200, 300), say.bind("Miaow."))
	goals = [{"use": lever}]
