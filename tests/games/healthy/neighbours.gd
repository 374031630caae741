extends "../kit/flat.gd"
## The key goes to the nearer of two, and the one that is not wanted stands in front.


func _ready() -> void:
	add_thing("Gossip", Vector2(285, 180), say.bind("Lovely weather."))
	goals = [{"use": add_thing("Mayor", Vector2(300, 180), finish)}]


func _process(_delta: float) -> void:
	_near.sort_custom(
		func(a: Node2D, b: Node2D) -> bool:
			return a.position.distance_to(player.position) > b.position.distance_to(player.position)
	)
