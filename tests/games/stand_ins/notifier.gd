extends "wait.gd"


func _wait() -> void:
	var ship: VisibleOnScreenNotifier2D = _add(VisibleOnScreenNotifier2D.new())
	ship.position = Vector2(-500, 20)
	create_tween().tween_property(ship, "position:x", 20.0, 2.0)
	await ship.screen_entered
