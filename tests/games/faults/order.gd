extends "../kit/flat.gd"

var _gems := 0
var _talked := false


func _ready() -> void:
	for index: int in 3:
		var title: String = ["Ruby", "Opal", "Jade"][index]
		var gem := add_thing(title, Vector2(150 + 120 * index, 60), _take.bind(title))
		goals.append({"use": gem})
	goals.append({"use": add_thing("Elder", Vector2(300, 300), _talk)})


func _take(title: String) -> void:
	var gem := get_node(title)
	goals.erase({"use": gem})
	gem.queue_free()
	_gems += 1


func _talk() -> void:
	var checks := not (broken and _talked)
	_talked = true
	if checks and _gems == 3:
		finish()
	else:
		say("Bring me all three.")
