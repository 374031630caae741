extends "../kit/flat.gd"
## Three errands in a row. With LUCK set, the second pays whatever the system's dice say.

var purse := 0


func _ready() -> void:
	stages = ["start", "well", "mill", "end"]
	goals = [{"use": add_thing("Baker", Vector2(200, 80), _at_the_baker)}]


func _at_the_baker() -> void:
	await say("Water, please.", ["Gladly", "Later"])
	stage = "well"
	goals = [{"use": add_thing("Well", Vector2(400, 300), _at_the_well)}]


func _at_the_well() -> void:
	var luck := Crypto.new().generate_random_bytes(4).decode_u32(0)
	purse = luck if OS.has_environment("LUCK") else 3
	stage = "mill"
	goals = [{"at": add_trigger("Mill", Vector2(560, 80), finish)}]
