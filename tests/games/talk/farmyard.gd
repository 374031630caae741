extends "../kit/flat.gd"
## A toolbar, a tree that yields only to the axe, a shed with a sliding door, and a stall whose
## wares lie behind a first reply. Whatever the explorer gets done is counted in `items`.

var _axe := Button.new()
var _tree: Area2D


func _ready() -> void:
	_axe.name = "Axe"
	_axe.toggle_mode = true
	_axe.custom_minimum_size = Vector2(30, 30)
	add_menu("Toolbar").add_child(_axe)
	_tree = add_thing("Tree", Vector2(120, 180), func() -> void: pass)
	add_thing("Stall", Vector2(60, 100), _trade)
	add_wall("ShedTop", Rect2(200, 0, 20, 280))
	add_wall("ShedBottom", Rect2(200, 330, 20, 30))
	var door := add_wall("Door", Rect2(200, 280, 20, 50))
	add_trigger("Sensor", Vector2(194, 305), door.set.bind("collision_layer", 0)).reparent(door)
	goals = [{"at": Vector2(260, 60)}]
	add_trigger("Inside", goals[0]["at"], finish)


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed("attack") and _axe.button_pressed and _tree.overlaps_body(player):
		items["log"] = 1


func _trade() -> void:
	if await say("Good day.", ["Buy", "Nothing"]) == "Buy":
		items[await say("What will it be?", ["Corn", "Beans", "Peas"])] = 1
