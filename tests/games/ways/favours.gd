extends "../kit/flat.gd"
## No goal is given. The miller helps only after the last of many favours, each told by a flag.

const FAVOURS := 6

var flags := {}


func _ready() -> void:
	add_thing("Miller", Vector2(100, 180), _talk_to_the_miller)
	add_thing("Baker", Vector2(200, 180), _talk_to_the_baker)


func _talk_to_the_miller() -> void:
	if flags.size() >= FAVOURS:
		finish()
	else:
		say("Go and help the baker.")


func _talk_to_the_baker() -> void:
	flags["favour %d" % mini(flags.size(), FAVOURS)] = true
	say("Thank you.")
