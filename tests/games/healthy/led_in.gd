extends "../kit/flat.gd"
## The opening scene moves the player about, with pauses, and no text.


func _ready() -> void:
	locks = 1
	goals = [{"at": add_trigger("Well", Vector2(560, 60), finish)}]
	add_wall("Hedge", Rect2(400, 0, 20, 300))
	for place: Vector2 in [Vector2(160, 180), Vector2(160, 280), Vector2(260, 280)]:
		await get_tree().create_timer(0.08).timeout
		player.position = place
	await get_tree().create_timer(1.0).timeout
	locks = 0
