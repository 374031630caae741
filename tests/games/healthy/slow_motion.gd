extends "../kit/flat.gd"


func _ready() -> void:
	Engine.physics_ticks_per_second = 120
	goals = [{"use": add_thing("Clock", Vector2(300, 100), _slow_down)}]


func _slow_down() -> void:
	Engine.time_scale = 0.2
	goals = [{"use": add_thing("Bell", Vector2(400, 200), _speed_up)}]


func _speed_up() -> void:
	Engine.time_scale = 3
	goals = [{"use": add_thing("Lever", Vector2(100, 300), finish)}]
