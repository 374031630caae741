extends "../kit/flat.gd"
## The player walks by a navigation mesh to where it is clicked. The mesh is a U, and no collider
## says so. A guard stands on its inner corner, and whoever touches him is sent back.

const OUTLINE: Array[Vector2] = [
	Vector2(20, 20),
	Vector2(140, 20),
	Vector2(140, 220),
	Vector2(500, 220),
	Vector2(500, 20),
	Vector2(620, 20),
	Vector2(620, 340),
	Vector2(20, 340),
]

var _agent := NavigationAgent2D.new()


func _ready() -> void:
	var region := NavigationRegion2D.new()
	region.navigation_polygon = NavigationPolygon.new()
	region.navigation_polygon.vertices = OUTLINE
	for corners: Array in [[0, 1, 2, 7], [2, 3, 6, 7], [3, 4, 5, 6]]:
		region.navigation_polygon.add_polygon(corners)
	add_child(region)
	_agent.path_desired_distance = 4
	_agent.target_desired_distance = 4
	player.add_child(_agent)
	add_wall("Guard", Rect2(300, 200, 40, 40))
	goals = [{"at": add_trigger("Well", Vector2(560, 60), finish)}]


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed:
		_agent.target_position = player.get_global_mouse_position()


func _physics_process(_delta: float) -> void:
	if _agent.is_navigation_finished():
		return
	player.velocity = player.position.direction_to(_agent.get_next_path_position()) * SPEED
	if player.move_and_slide():
		player.position = Vector2(60, 180)
		_agent.target_position = player.position
