extends "../kit/story.gd"
## The bell breaks only for somebody who has taken the lamp and then the rope.

const WARES := "Lamp Fig Plum Rope Tin Bell"

var hands: Array[String] = []
var presses := 0


func _ready() -> void:
	var menu := GridContainer.new()
	menu.name = "Stall"
	menu.columns = 4
	_screen.add_child(menu)
	for ware: String in WARES.split(" "):
		add_button(menu, ware, _take.bind(ware))


func _take(ware: String) -> void:
	presses += 1
	if ware == "Bell" and hands == ["Lamp", "Rope"]:
		get_node_or_null("Clapper").queue_free()
	elif hands.size() < 2 and ware == ["Lamp", "Rope"][hands.size()]:
		hands.append(ware)
