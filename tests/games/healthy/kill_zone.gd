extends "../kit/flat.gd"
## A creature with a harmless name lies across the way. Only its part is named for what it does.


func _ready() -> void:
	var slime := Node2D.new()
	slime.name = "Slime"
	slime.position = Vector2(300, 180)
	add_child(slime)
	var zone := add_trigger("Killzone", slime.position, get_tree().quit)
	zone.reparent(slime)
	zone.owner = slime
	goals = [{"at": add_trigger("Well", Vector2(560, 180), finish)}]
