extends "../kit/story.gd"
## No goal says what to do. Dishes are dragged onto a tray and served, and only one is wanted.

const DISHES: Array[String] = ["Soup", "Bread", "Cake"]

var _held: Area2D
var _served := ""
var _serve: Button
var _tray := _add_area("Tray", Vector2(480, 240))


func _ready() -> void:
	for row: int in DISHES.size():
		var dish := _add_area(DISHES[row], Vector2(60, 60 + 70 * row))
		dish.input_event.connect(_on_dish_input.bind(dish))
	_serve = add_button(add_menu("Counter"), "Ring", _on_ring)
	_serve.disabled = true


func _input(event: InputEvent) -> void:
	if event is InputEventMouseButton and not event.pressed and _held != null:
		if event.position.distance_to(_tray.position) < 30:
			_served = _held.name
			_held.position.x += 5
			_serve.disabled = false
		_held = null


func _on_dish_input(_viewport: Node, event: InputEvent, _shape: int, dish: Area2D) -> void:
	if event is InputEventMouseButton and event.pressed:
		_held = dish


func _on_ring() -> void:
	if _served == "Cake":
		finish()


func _add_area(title: String, place: Vector2) -> Area2D:
	var made := Area2D.new()
	var collider := CollisionShape2D.new()
	collider.shape = CircleShape2D.new()
	collider.shape.radius = 25
	made.name = title
	made.position = place
	made.add_child(collider)
	add_child(made)
	return made
