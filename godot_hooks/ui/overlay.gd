extends SubViewport
## A viewport that draws the tester's Controls over the game, at the screen's own resolution.
##
## It replaces the root viewport on the screen, and shows the game's picture under its Controls.
## So it does not affect the game's stretch mode, focus, popups or screenshots.

const PtUi := preload("widgets.gd")

## The window size at which Controls are not scaled. A smaller window shrinks them to MIN_SCALE.
const BASE_SIZE := Vector2(1280, 720)
const MIN_SCALE := 0.8
## An area of this size always fits in the window, even if the scale must go below MIN_SCALE.
const MIN_AREA := Vector2(640, 440)
const OPAQUE := "shader_type canvas_item; void fragment() { COLOR.a = 1.0; }"
## Places for [method pin], as the size flags across and down.
const TOP_RIGHT := Vector2i(Control.SIZE_SHRINK_END, Control.SIZE_SHRINK_BEGIN)
const BOTTOM_RIGHT := Vector2i(Control.SIZE_SHRINK_END, Control.SIZE_SHRINK_END)
const MIDDLE := Vector2i(Control.SIZE_SHRINK_CENTER, Control.SIZE_SHRINK_CENTER)

## The parent of the overlay's Controls. It covers the whole window.
var content := Control.new()

var _root: Window
var _picture := TextureRect.new()


func _init(root: Window) -> void:
	name = "Overlay"
	_root = root
	process_mode = PROCESS_MODE_ALWAYS
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	disable_3d = true
	gui_embed_subwindows = true
	size_2d_override_stretch = true
	render_target_update_mode = UPDATE_ALWAYS
	var bars := ColorRect.new()
	bars.color = Color.BLACK
	_picture.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	_picture.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	_picture.material = ShaderMaterial.new()
	_picture.material.shader = Shader.new()
	_picture.material.shader.code = OPAQUE
	content.theme = PtUi.theme()
	for layer: Control in [bars, _picture, content]:
		layer.layout_direction = Control.LAYOUT_DIRECTION_LTR
		layer.mouse_filter = Control.MOUSE_FILTER_IGNORE
		if layer != _picture:
			layer.set_anchors_preset(Control.PRESET_FULL_RECT)
		add_child(layer, true)


func _ready() -> void:
	_picture.texture = _root.get_texture()
	# A viewport is drawn before its parent.
	RenderingServer.viewport_set_parent_viewport(get_viewport_rid(), RID())
	RenderingServer.viewport_set_parent_viewport(_root.get_viewport_rid(), get_viewport_rid())
	_root.size_changed.connect(fit)
	notify_mouse_entered()
	fit()


func _process(_delta: float) -> void:
	fit()


func _exit_tree() -> void:
	RenderingServer.viewport_set_parent_viewport(_root.get_viewport_rid(), RID())


## Resizes the overlay and reattaches it to the screen, which the root takes back when it changes.
func fit() -> void:
	var window := Vector2(_root.size)
	var wanted := window / BASE_SIZE
	var limit := window / MIN_AREA
	var zoom := minf(maxf(minf(wanted.x, wanted.y), MIN_SCALE), minf(limit.x, limit.y))
	if size != _root.size:
		size = _root.size
		size_2d_override = Vector2i((window / zoom).round())
	if use_hdr_2d != _root.use_hdr_2d:
		use_hdr_2d = _root.use_hdr_2d
	var shown := _root.get_final_transform() * _root.get_visible_rect()
	var place := (
		get_final_transform().affine_inverse() * Rect2(shown.position.round(), shown.size.round())
	)
	_picture.position = place.position
	_picture.size = place.size
	var game := _root.get_viewport_rid()
	RenderingServer.viewport_attach_to_screen(game, Rect2(), DisplayServer.INVALID_WINDOW_ID)
	RenderingServer.viewport_set_update_mode(game, RenderingServer.VIEWPORT_UPDATE_ALWAYS)
	RenderingServer.viewport_attach_to_screen(get_viewport_rid(), Rect2(Vector2.ZERO, window))


## Keeps a Control in a corner or the middle of [param parent], whatever size it takes.
func pin(control: Control, place: Vector2i, margin := 12, parent: Control = content) -> void:
	var holder := MarginContainer.new()
	holder.set_anchors_preset(Control.PRESET_FULL_RECT)
	holder.mouse_filter = Control.MOUSE_FILTER_IGNORE
	for side: String in ["left", "top", "right", "bottom"]:
		holder.add_theme_constant_override("margin_" + side, margin)
	control.size_flags_horizontal = place.x
	control.size_flags_vertical = place.y
	holder.name = "Corner%d" % holder.get_instance_id()
	holder.add_child(control, true)
	parent.add_child(holder)


## Returns whether a point, in the window's pixels, is on a visible Control of the overlay.
func covers(control: Control, point: Vector2) -> bool:
	var area := get_final_transform() * control.get_global_rect()
	return control.is_visible_in_tree() and area.has_point(point)
