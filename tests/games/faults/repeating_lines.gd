extends "../kit/flat.gd"


func _ready() -> void:
	goals = [{"use": add_thing("Bore", Vector2(300, 100), _talk)}]


func _talk() -> void:
	locks = 1
	var rounds := 0
	while broken or rounds < 2:
		await say("Have I told you about my goat?")
		await say("It ate the map.")
		rounds += 1
	finish()
