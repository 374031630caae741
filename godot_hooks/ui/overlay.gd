extends SubViewport
## A sheet of glass over the game's window, at the screen's own resolution.
##
## It takes the root viewport's place on the screen and shows the game's picture under its own
## Controls. So the game's stretch mode, focus, popups and screenshots know nothing of it.

const PtLook := preload("look.gd")

## The window's size in which a Control is as large as it says. Smaller ones shrink it less.
const PLAIN_SIZE := Vector2(1280, 720)
const LEAST_SCALE := 0.8
## What must fit, however small the window is.
const LEAST_ROOM := Vector2(640, 440)
const OPAQUE := "shader_type canvas_item; void fragment() { COLOR.a = 1.0; }"
## Places for [method pin], as the size flags across and down.
const TOP_RIGHT := Vector2i(Control.SIZE_SHRINK_END, Control.SIZE_SHRINK_BEGIN)
const BOTTOM_RIGHT := Vector2i(Control.SIZE_SHRINK_END, Control.SIZE_SHRINK_END)
const MIDDLE := Vector2i(Control.SIZE_SHRINK_CENTER, Control.SIZE_SHRINK_CENTER)

## Covers the window. Put Controls in here.
var sheet := Control.new()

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
	sheet.theme = PtLook.theme()
	for layer: Control in [bars, _picture, sheet]:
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


## The root takes the screen back whenever its size or its stretch settings are touched.
func fit() -> void:
	var window := Vector2(_root.size)
	var roomy := window / PLAIN_SIZE
	var tight := window / LEAST_ROOM
	var zoom := minf(maxf(minf(roomy.x, roomy.y), LEAST_SCALE), minf(tight.x, tight.y))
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
func pin(control: Control, place: Vector2i, margin := 12, parent: Control = sheet) -> void:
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


## Whether a point in the window's pixels is on a Control of ours.
func covers(control: Control, point: Vector2) -> bool:
	var area := get_final_transform() * control.get_global_rect()
	return control.is_visible_in_tree() and area.has_point(point)
