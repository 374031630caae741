extends "../kit/flat.gd"
## The flowers send the player back, and the "Doorman" is a person.


func _ready() -> void:
	add_trigger("Flowers", Vector2(420, 180), func() -> void: player.position = Vector2(60, 180))
	add_thing("Doorman", Vector2(580, 180), say.bind("Good evening to you."))
