extends "steering.gd"
## Steering for a game in which the player walks to where the mouse is clicked.

## Clicks keep this share of the screen away from its edges.
const BORDER := 0.04
const FEWEST_FRAMES := 6
const MOST_FRAMES := 60

var _wanted := Vector3.INF
var _frames_since_click := MOST_FRAMES


## Returns the pixel to click to walk to a place, or to the furthest point toward it that is on
## screen and under no Control that takes clicks. Returns null if there is none.
static func pixel_for(body: PtBody, place: Vector3) -> Variant:
	if not body.alive():
		return null
	var viewport := body.node.get_viewport()
	var screen := viewport.get_visible_rect()
	screen = screen.grow(-screen.size.y * BORDER)
	var buttons := viewport.find_children("*", "Control", true, false).filter(_takes_clicks)
	var partway := func(tenths: int) -> Vector3: return body.at().lerp(place, tenths * tenths / 100.0)
	var places := range(10, 0, -1).map(partway)
	# A click on a door or a person would use it, so bare ground goes first.
	for ground: Vector3 in places.filter(_is_bare.bind(body)) + places:
		var point := _on_screen(body, ground)
		if screen.has_point(point) and not buttons.any(_covers.bind(point)):
			var root := body.node.get_tree().root
			var to_root := root.get_screen_transform().affine_inverse() * viewport.get_screen_transform()
			return point if viewport == root else to_root * point
	return null


static func _is_bare(ground: Vector3, body: PtBody) -> bool:
	var area := body.object_at(ground - body.offset, true)
	if area == null or not (area.has_connections("input_event") or area.has_method("_input_event")):
		return true
	# An area that is under the player too is the floor.
	return area == body.object_at(body.at() - body.offset, true)


## Returns whether a Control blocks clicks. A full-screen Control may be how the game reads them.
static func _takes_clicks(control: Control) -> bool:
	var is_backdrop := control.get_rect().get_area() > control.get_viewport_rect().get_area() / 2
	return control.mouse_filter == Control.MOUSE_FILTER_STOP and not is_backdrop


static func _covers(button: Control, point: Vector2) -> bool:
	var rect := button.get_global_transform_with_canvas() * Rect2(Vector2.ZERO, button.size)
	return button.is_visible_in_tree() and rect.has_point(point)


static func _on_screen(body: PtBody, place: Vector3) -> Vector2:
	if not body.is_3d:
		return body.node.get_canvas_transform() * PtLocate.to_game(place - body.offset, body.view)
	var camera := body.node.get_viewport().get_camera_3d()
	if camera == null or camera.is_position_behind(place):
		return -Vector2.ONE
	return camera.unproject_position(place)


## Heads for [param to] for one frame. A click moves the pointer, presses and then releases.
func along(_from: Vector3, to: Vector3, _tolerance: float) -> void:
	var here := _body.at()
	velocity = here - _before
	_before = here
	_frames_since_click += 1
	if _frames_since_click == 1:
		_actor.hands.hold(_motion.actions.click)
	elif _frames_since_click == 3:
		_actor.hands.release(_motion.actions.click)
	elif _frames_since_click >= FEWEST_FRAMES:
		var idle := _frames_since_click >= FEWEST_FRAMES * 3 and velocity.length() < _motion.pace * 0.1
		if idle or _frames_since_click >= MOST_FRAMES or to.distance_to(_wanted) > _body.radius * 0.5:
			var point: Variant = pixel_for(_body, to)
			_wanted = to
			_frames_since_click = 3 if point == null else 0
			if point != null:
				_actor.hands.point(point)


func toward(to: Vector3) -> void:
	along(to, to, 0.0)


func push(heading: Vector3) -> void:
	toward(_body.at() + heading.normalized() * _body.radius * 3.0)


func halt() -> void:
	_actor.hands.release(_motion.actions.click)
	_frames_since_click = MOST_FRAMES
