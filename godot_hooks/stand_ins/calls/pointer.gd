extends Object
## Replaces the system's mouse pointer with one that is where the last mouse event put it, and that
## can be captured on any display. The functions replace those of Input and DisplayServer.

const PtNotes := preload("../../core/notes.gd")
const PtShared := preload("../../core/shared.gd")

## The mouse mode, which is real only in a window that somebody is watching.
static var mouse_mode: Input.MouseMode:
	get:
		return Input.mouse_mode if PtShared.config["watched"] else _mode
	set(mode):
		if PtShared.config["watched"]:
			Input.mouse_mode = mode
		else:
			_simulate_mode(mode)

static var _mode := Input.MOUSE_MODE_VISIBLE
static var _picked_before := false
## The pointer's position, in the window's pixels.
static var _position := Vector2.ZERO


## Replaces x in a call of the game's such as `x.get_global_mouse_position()`.
class PtReceiver:
	var _object: Object
	var _position: Vector2
	var _move: Callable

	func _init(object: Object, position: Vector2, move: Callable) -> void:
		_object = object
		_position = position
		_move = move

	func get_mouse_position() -> Vector2:
		return _position_in(_object) if _follows_window(_object) else _object.get_mouse_position()

	func get_global_mouse_position() -> Vector2:
		if not (_object is CanvasItem and _follows_window(_object.get_viewport())):
			return _object.get_global_mouse_position()
		return _object.get_canvas_transform().affine_inverse() * _position_in(_object.get_viewport())

	func get_local_mouse_position() -> Vector2:
		if not (_object is CanvasItem and _follows_window(_object.get_viewport())):
			return _object.get_local_mouse_position()
		return _object.get_global_transform().affine_inverse() * get_global_mouse_position()

	func warp_mouse(to: Vector2) -> void:
		var view: Object = _object.get_viewport() if _object is Control else _object
		var place: Vector2 = _object.get_global_transform_with_canvas() * to if view != _object else to
		_move.call(view.get_screen_transform() * place if view is Viewport else place)
		if PtShared.config["moves_pointer"] or PtShared.config["watched"]:
			_object.warp_mouse(to)

	func _position_in(view: Viewport) -> Vector2:
		var to_window := view.get_screen_transform()
		return to_window.affine_inverse() * _position if to_window.determinant() else Vector2.ZERO

	## Returns false for a viewport outside a container, which gets only the events pushed into it.
	func _follows_window(view: Object) -> bool:
		while view is SubViewport and view.get_parent() is SubViewportContainer:
			view = view.get_parent().get_viewport()
		return view is Window and view.is_inside_tree()


static func is_captured() -> bool:
	return Input.MOUSE_MODE_CAPTURED in [_mode, Input.mouse_mode]


static func position() -> Vector2:
	return _position


## Updates the position. Call it with each event of the window, before the game gets the event.
static func follow(event: InputEvent) -> void:
	if event is InputEventMouse:
		_position = event.position


## Wraps the receiver of a call. Null stays null, so that the game fails as it would have.
static func on(receiver: Variant, _file: int) -> PtReceiver:
	return PtReceiver.new(receiver, _position, _move) if is_instance_valid(receiver) else null


static func get_mouse_mode() -> Input.MouseMode:
	return mouse_mode


static func set_mouse_mode(mode: Input.MouseMode) -> void:
	mouse_mode = mode


static func mouse_get_mode() -> DisplayServer.MouseMode:
	return int(mouse_mode) as DisplayServer.MouseMode


static func mouse_set_mode(mode: DisplayServer.MouseMode) -> void:
	mouse_mode = int(mode) as Input.MouseMode


static func mouse_get_position() -> Vector2i:
	return DisplayServer.window_get_position() + Vector2i(_position)


static func _move(to: Vector2) -> void:
	_position = to


## Simulates a mouse mode. As in the engine, areas and bodies get no clicks while it is captured.
static func _simulate_mode(mode: Input.MouseMode) -> void:
	var tree: SceneTree = Engine.get_main_loop()
	var captures := mode == Input.MOUSE_MODE_CAPTURED
	if tree != null and captures != (_mode == Input.MOUSE_MODE_CAPTURED):
		PtNotes.add("stand_in", "The game is told that it has captured the mouse.")
		_picked_before = tree.root.physics_object_picking if captures else _picked_before
		tree.root.physics_object_picking = _picked_before and not captures
	_mode = mode
