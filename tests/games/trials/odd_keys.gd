extends Node2D
## Nothing has a telling name, a shape or an input action. J, L, I and K walk, O talks and P pages.

var stage := "start"
var stages: Array[String] = ["start", "met", "end"]
var goals := []
var things := []
var items := {}
var area := "yard"

var _walker := Placed.new()
var _people: Array[Node2D] = [Placed.new(), Placed.new()]
var _words := Label.new()
var _pages := 0


class Placed:
	extends Node2D


func _ready() -> void:
	for node: Node in [_walker, _words] + _people:
		node.name = ["Ada", "Words", "Bo", "Cy"][get_child_count()]
		add_child(node)
	_walker.position = Vector2(100, 100)
	_people[0].position = Vector2(220, 100)
	_people[1].position = Vector2(60, 300)
	goals = [{"use": _people[0]}]


func _physics_process(_delta: float) -> void:
	var held := [KEY_L, KEY_J, KEY_K, KEY_I].map(Input.is_physical_key_pressed)
	if _pages == 0:
		_walker.position += Vector2(int(held[0]) - int(held[1]), int(held[2]) - int(held[3])) * 2


func _input(event: InputEvent) -> void:
	if not (event is InputEventKey and event.pressed and goals):
		return
	var is_near := _walker.position.distance_to(goals[0]["use"].position) < 40
	if event.physical_keycode == KEY_O and is_near and _pages == 0:
		_pages = 3
	elif event.physical_keycode == KEY_P and _pages > 0:
		_pages -= 1
		if _pages == 0:
			goals = [{"use": _people[1]}] if stage == "start" else []
			stage = "met" if goals else "end"
	_words.text = ["", "So long, then.", "The road is long.", "Good day to you."][_pages]
