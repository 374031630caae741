extends "../kit/flat.gd"
## Variables whose names mislead: the story is kept in a "timer", and the "quest" runs by itself.

var timer := 0.25
var quest := 0.0
var score := 0


func _ready() -> void:
	things = [add_thing("Lever", Vector2(500, 180), func() -> void: timer += 0.5)]
	var clock := Timer.new()
	clock.autostart = true
	clock.wait_time = 0.5
	clock.timeout.connect(func() -> void: score += 1)
	add_child(clock)


func _process(delta: float) -> void:
	quest += delta
