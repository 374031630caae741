extends "../kit/flat.gd"
## Here it is the player that feels for things.

var _reach: Area2D


func _ready() -> void:
	_reach = _shaped(Area2D.new(), "Reach", Rect2(player.position, Vector2.ZERO).grow(20))
	_reach.reparent(player)
	_reach.collision_mask = 4
	var sack := _shaped(Area2D.new(), "Sack", Rect2(300, 100, 20, 20))
	sack.collision_mask = 0
	sack.collision_layer = 8 if broken else 4
	goals = [{"use": sack}]


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("interact") and _reach.has_overlapping_areas():
		finish()
