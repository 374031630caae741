extends Object
## Gives a game the image of a viewport, such as a save's thumbnail, although no frames are drawn.

const PtGameTime := preload("../../core/game_time.gd")
const PtNotes := preload("../../core/notes.gd")
const PtShared := preload("../../core/shared.gd")

static var _drawn_at := -PtGameTime.FPS


## Replaces x in the game's call of `x.get_image()`.
class PtReceiver:
	var _get_image: Callable

	func _init(getter: Callable) -> void:
		_get_image = getter

	func get_image() -> Image:
		return _get_image.call()


## Wraps the receiver of a call. Null stays null, so that the game fails as it would have.
static func on(receiver: Variant, _file: int) -> PtReceiver:
	if not is_instance_valid(receiver):
		return null
	var is_a_viewport_texture := receiver is ViewportTexture
	return PtReceiver.new(_image_of.bind(receiver) if is_a_viewport_texture else receiver.get_image)


static func _image_of(texture: ViewportTexture) -> Image:
	if not PtShared.config["draws"]:
		PtNotes.add("stand_in", "With no screen, the picture of a viewport is black.")
		var size := Vector2i(texture.get_size()).maxi(1)
		var format := Image.FORMAT_RGBA8 if texture.has_alpha() else Image.FORMAT_RGB8
		return Image.create_empty(size.x, size.y, false, format)
	# Drawing is slow and a game may ask on every frame, so it is done at most once a second.
	if PtGameTime.frame() - _drawn_at >= PtGameTime.FPS and PtShared.is_main_thread():
		_drawn_at = PtGameTime.frame()
		RenderingServer.force_draw(false)
	return texture.get_image()
