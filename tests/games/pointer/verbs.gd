extends "../kit/room.gd"
## A bar of verbs and items stays on screen. Take the rope, and use it on the well.

var _picked := ""
var _bar: Node
var _well: Node


func _ready() -> void:
	_bar = add_menu("Bar")
	_bar.position = Vector2(10, 200)
	for verb: String in ["Close", "Look at", "Take"]:
		add_button(_bar, verb, func() -> void: _picked = verb)
	_well = add_hotspot("Well", Vector2(500, 100), _at_the_well)
	goals = [{"use": add_hotspot("Rope", Vector2(300, 100), _at_the_rope), "verb": "Take"}]


func _at_the_rope(event: InputEventMouseButton) -> void:
	if event.pressed and _picked == "Take" and items.is_empty():
		items["rope"] = 1
		add_button(_bar, "ItemRope", func() -> void: _picked = "rope").text = ""
		_bar.get_child(-1).custom_minimum_size.y = 20
		goals = [{"use": _well, "hand": "rope"}]


func _at_the_well(_event: InputEventMouseButton) -> void:
	if _picked == "rope":
		finish()
