extends RefCounted
## Triggers on-screen notifiers and enablers, in place of the renderer.
##
## Notifiers in or near the view are checked on every frame, and distant ones a few at a time.

enum PtRange { FAR, NEAR, IN_VIEW }

const PtNotes := preload("../core/notes.gd")
const PtRoundRobin := preload("round_robin.gd")

const FAR_NOTIFIERS_PER_FRAME := 32
## In 3D, "near" is within this fraction of the distance to the camera. In 2D it is half a screen.
const NEAR_SLOPE := 0.25
const ON_SCREEN := &"playtest_on_screen"
const OVERRIDE_SOURCE := """extends %s
@warning_ignore("native_method_override")
func is_on_screen() -> bool:
	return get_meta(&"%s", false)
"""
const ENABLED_MODES: Array[Node.ProcessMode] = [
	Node.PROCESS_MODE_INHERIT, Node.PROCESS_MODE_ALWAYS, Node.PROCESS_MODE_WHEN_PAUSED
]


## A notifier, for as long as it is in the tree.
class PtWatched:
	var node: Node
	var in_view := false
	var gone := false
	var rect := Rect2()

	func leave() -> void:
		gone = true


var _near := []
var _far := PtRoundRobin.new()
var _viewports: Array[SubViewport]
var _frusta: Dictionary[Camera3D, Array] = {}
var _overrides: Dictionary[String, GDScript] = {}
var _is_asked: bool


## [param is_asked] says whether the game calls is_on_screen(). The caller keeps [param viewports]
## up to date with those in the tree, since a split screen shows one world in several.
func _init(is_asked: bool, viewports: Array[SubViewport]) -> void:
	_is_asked = is_asked
	_viewports = viewports


func watch(node: Node) -> void:
	var note := "On-screen notifiers and enablers follow the camera without frames being drawn."
	PtNotes.add("stand_in", note)
	var watched := PtWatched.new()
	watched.node = node
	node.tree_exiting.connect(watched.leave, CONNECT_ONE_SHOT)
	_near.append(watched)
	_take_from_renderer(watched)
	if _is_asked:
		_override_is_on_screen(node)


## Keeps a real draw from triggering the notifiers too. Call it before each draw.
func keep_from_renderer() -> void:
	for watched: PtWatched in _near + _far.all():
		if not watched.gone:
			_take_from_renderer(watched)


func check() -> void:
	_frusta.clear()
	var due := _near + _far.take(FAR_NOTIFIERS_PER_FRAME)
	_near = []
	for watched: PtWatched in due:
		if watched.gone:
			continue
		var nearest := _range_of(watched)
		if nearest == PtRange.FAR:
			_far.add(watched)
		else:
			_near.append(watched)
		if watched.in_view != (nearest == PtRange.IN_VIEW):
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


func _range_of(watched: PtWatched) -> PtRange:
	var node := watched.node
	var is_2d := node is VisibleOnScreenNotifier2D
	if is_2d and node.rect != watched.rect:
		_take_from_renderer(watched)
	if not node.is_visible_in_tree():
		return PtRange.FAR
	var own := node.get_viewport()
	var nearest := _range_2d(node, own, node.get_canvas_transform()) if is_2d else _range_3d(node, own)
	for other: SubViewport in _viewports:
		if is_2d and other.find_world_2d().canvas == node.get_canvas():
			nearest = maxi(nearest, _range_2d(node, other, other.canvas_transform)) as PtRange
		elif not is_2d and other.find_world_3d() == node.get_world_3d():
			nearest = maxi(nearest, _range_3d(node, other)) as PtRange
	return nearest


func _range_2d(node: VisibleOnScreenNotifier2D, viewport: Viewport, view: Transform2D) -> PtRange:
	var screen := viewport.get_visible_rect()
	var area := view * node.global_transform * node.rect
	if screen.intersects(area, true):
		return PtRange.IN_VIEW
	return PtRange.NEAR if screen.grow(screen.size.x / 2.0).intersects(area, true) else PtRange.FAR


func _range_3d(node: VisibleOnScreenNotifier3D, viewport: Viewport) -> PtRange:
	var camera := viewport.get_camera_3d()
	if camera == null or camera.cull_mask & node.layers == 0:
		return PtRange.FAR
	if not _frusta.has(camera):
		_frusta[camera] = camera.get_frustum()
	var box := node.global_transform * node.aabb
	var outside := -INF
	for plane: Plane in _frusta[camera]:
		outside = maxf(outside, plane.distance_to(box.get_support(-plane.normal)))
	if outside <= 0.0:
		return PtRange.IN_VIEW
	var distance := camera.global_position.distance_to(box.get_center())
	return PtRange.NEAR if outside < distance * NEAR_SLOPE else PtRange.FAR


## Detaches a notifier from the renderer. Setting a 2D notifier's rect attaches it again.
func _take_from_renderer(watched: PtWatched) -> void:
	var node := watched.node
	if node is VisibleOnScreenNotifier2D:
		watched.rect = node.rect
		RenderingServer.canvas_item_set_visibility_notifier(
			node.get_canvas_item(), false, Rect2(), Callable(), Callable()
		)
	else:
		RenderingServer.visibility_notifier_set_callbacks(node.get_base(), Callable(), Callable())


## Attaches a script that overrides is_on_screen(), since only the renderer can set the real flag.
func _override_is_on_screen(node: Node) -> void:
	var text := "is_on_screen() is answered for calls such as $Notifier.is_on_screen(). It stays "
	text += "false through a variable typed as a notifier, and on a notifier with a script of its own."
	PtNotes.add("stand_in", text)
	node.set_meta(ON_SCREEN, false)
	if node.get_script() != null:
		return
	var kind := node.get_class()
	if not _overrides.has(kind):
		_overrides[kind] = GDScript.new()
		_overrides[kind].source_code = OVERRIDE_SOURCE % [kind, ON_SCREEN]
		_overrides[kind].reload()
	node.set_script(_overrides[kind])
