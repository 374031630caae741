extends "../kit/story.gd"
## Unnamed cells in a grid and unnamed tiles on a tray. The right ones bring up a button.

const SIDE := 40.0
const SOLUTION: Array[int] = [4, 5, 7, 11]

var _edits := OS.get_environment("EDIT").split(",")
var _picked: Array[int] = []
var _count := add_caption("0")
var _go_on: Button


func _ready() -> void:
	var left := 100.0 - (SIDE if "moved" in _edits else 0.0)
	var grid := GridContainer.new()
	grid.columns = 3
	grid.add_theme_constant_override("h_separation", 50 if "moved" in _edits else 0)
	grid.add_theme_constant_override("v_separation", 0)
	_add_group(grid, "Grid", Vector2(left, 20))
	for number: int in 9:
		var cell := Button.new()
		cell.custom_minimum_size = Vector2(SIDE, SIDE)
		cell.pressed.connect(_pick.bind(number))
		cell.disabled = number == 0
		grid.add_child(cell)
	var tray := _add_group(Control.new(), "Tray", Vector2(left, 200))
	for number: int in 3:
		var tile := ColorRect.new()
		tile.size = Vector2(SIDE, SIDE)
		tile.position.x = number * SIDE
		tile.gui_input.connect(_on_tile_input.bind(10 + number))
		tray.add_child(tile)
	_go_on = add_button(_screen, "Continue", _end)
	_go_on.position = Vector2(130, 205)
	_go_on.hide()


func _add_group(group: Control, title: String, place: Vector2) -> Control:
	group.name = title
	group.position = place
	_screen.add_child(group)
	return group


func _on_tile_input(event: InputEvent, number: int) -> void:
	if event is InputEventMouseButton and event.pressed:
		_pick(number)


func _pick(number: int) -> void:
	_picked.append(number)
	_count.text = str(_picked.size())
	if _picked == SOLUTION and not "no button" in _edits:
		get_tree().create_timer(0.5).timeout.connect(_go_on.show)


func _end() -> void:
	add_caption("Solved").name = "Ending"
