extends RefCounted
## Tells on-screen notifiers and enablers when they are in view, in place of the renderer.
##
## Those in view or near it are checked on every frame, and those far from it take turns.

enum PtPlace { FAR, NEAR, IN_VIEW }

const PtNotes := preload("../core/notes.gd")
const PtRoundRobin := preload("round_robin.gd")

const FAR_ONES_PER_FRAME := 32
## In 3D, near is within this share of the distance from the camera. In 2D it is half a screen.
const NEAR_SLOPE := 0.25
const ON_SCREEN := &"playtest_on_screen"
const ANSWER := """extends %s
@warning_ignore("native_method_override")
func is_on_screen() -> bool:
	return get_meta(&"%s", false)
"""
const ENABLED_MODES: Array[Node.ProcessMode] = [
	Node.PROCESS_MODE_INHERIT, Node.PROCESS_MODE_ALWAYS, Node.PROCESS_MODE_WHEN_PAUSED
]


## One notifier's stay in the tree.
class PtWatched:
	var node: Node
	var in_view := false
	var gone := false
	var rect := Rect2()

	func leave() -> void:
		gone = true


var _near := []
var _far := PtRoundRobin.new()
var _viewports: Array[SubViewport] = []
var _frusta: Dictionary[Camera3D, Array] = {}
var _answers: Dictionary[String, GDScript] = {}
var _is_asked: bool


## [param is_asked] says that the game calls is_on_screen().
func _init(is_asked: bool) -> void:
	_is_asked = is_asked


func watch(node: Node) -> void:
	PtNotes.tell(
		"stand_in", "On-screen notifiers and enablers follow the camera without frames being drawn."
	)
	var watched := PtWatched.new()
	watched.node = node
	node.tree_exiting.connect(watched.leave, CONNECT_ONE_SHOT)
	_near.append(watched)
	_take_from_renderer(watched)
	if _is_asked:
		_answer_for(node)


## A split screen shows one world in several viewports.
func watch_viewport(viewport: SubViewport) -> void:
	_viewports.append(viewport)
	viewport.tree_exiting.connect(func() -> void: _viewports.erase(viewport), CONNECT_ONE_SHOT)


## Call it before a real draw.
func keep_from_renderer() -> void:
	for watched: PtWatched in _near + _far.all():
		if not watched.gone:
			_take_from_renderer(watched)


func check() -> void:
	_frusta.clear()
	var due := _near + _far.take(FAR_ONES_PER_FRAME)
	_near = []
	for watched: PtWatched in due:
		if watched.gone:
			continue
		var place := _place(watched)
		if place == PtPlace.FAR:
			_far.add(watched)
		else:
			_near.append(watched)
		if watched.in_view != (place == PtPlace.IN_VIEW):
			_change(watched)


func _change(watched: PtWatched) -> void:
	var node := watched.node
	watched.in_view = not watched.in_view
	if _is_asked:
		node.set_meta(ON_SCREEN, watched.in_view)
	node.emit_signal(&"screen_entered" if watched.in_view else &"screen_exited")
	if watched.gone or not (node is VisibleOnScreenEnabler2D or node is VisibleOnScreenEnabler3D):
		return
	var target := node.get_node_or_null(node.enable_node_path)
	if target != null:
		var enabled := ENABLED_MODES[node.enable_mode]
		target.process_mode = enabled if watched.in_view else Node.PROCESS_MODE_DISABLED


func _place(watched: PtWatched) -> PtPlace:
	var node := watched.node
	var flat := node is VisibleOnScreenNotifier2D
	if flat and node.rect != watched.rect:
		_take_from_renderer(watched)
	if not node.is_visible_in_tree():
		return PtPlace.FAR
	var own := node.get_viewport()
	var place := _place_2d(node, own, node.get_canvas_transform()) if flat else _place_3d(node, own)
	for other: SubViewport in _viewports:
		if flat and other.find_world_2d().canvas == node.get_canvas():
			place = maxi(place, _place_2d(node, other, other.canvas_transform)) as PtPlace
		elif not flat and other.find_world_3d() == node.get_world_3d():
			place = maxi(place, _place_3d(node, other)) as PtPlace
	return place


func _place_2d(node: VisibleOnScreenNotifier2D, viewport: Viewport, view: Transform2D) -> PtPlace:
	var screen := viewport.get_visible_rect()
	var area := view * node.global_transform * node.rect
	if screen.intersects(area, true):
		return PtPlace.IN_VIEW
	return PtPlace.NEAR if screen.grow(screen.size.x / 2.0).intersects(area, true) else PtPlace.FAR


func _place_3d(node: VisibleOnScreenNotifier3D, viewport: Viewport) -> PtPlace:
	var camera := viewport.get_camera_3d()
	if camera == null or camera.cull_mask & node.layers == 0:
		return PtPlace.FAR
	if not _frusta.has(camera):
		_frusta[camera] = camera.get_frustum()
	var box := node.global_transform * node.aabb
	var outside := -INF
	for plane: Plane in _frusta[camera]:
		outside = maxf(outside, plane.distance_to(box.get_support(-plane.normal)))
	if outside <= 0.0:
		return PtPlace.IN_VIEW
	var distance := camera.global_position.distance_to(box.get_center())
	return PtPlace.NEAR if outside < distance * NEAR_SLOPE else PtPlace.FAR


## Otherwise a screenshot would set it off as well. Setting a 2D one's rect hands it back.
func _take_from_renderer(watched: PtWatched) -> void:
	var node := watched.node
	if node is VisibleOnScreenNotifier2D:
		watched.rect = node.rect
		RenderingServer.canvas_item_set_visibility_notifier(
			node.get_canvas_item(), false, Rect2(), Callable(), Callable()
		)
	else:
		RenderingServer.visibility_notifier_set_callbacks(node.get_base(), Callable(), Callable())


## Only the renderer can set the engine's own flag, so a script answers calls made by name.
func _answer_for(node: Node) -> void:
	var text := "is_on_screen() is answered for calls such as $Notifier.is_on_screen(). It stays "
	text += "false through a variable typed as a notifier, and on a notifier with a script of its own."
	PtNotes.tell("stand_in", text)
	node.set_meta(ON_SCREEN, false)
	if node.get_script() != null:
		return
	var kind := node.get_class()
	if not _answers.has(kind):
		_answers[kind] = GDScript.new()
		_answers[kind].source_code = ANSWER % [kind, ON_SCREEN]
		_answers[kind].reload()
	node.set_script(_answers[kind])
