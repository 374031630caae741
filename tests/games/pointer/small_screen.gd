extends "../kit/story.gd"
## The menu is drawn small, and shown enlarged and centred by a picture that passes the mouse on.


func _ready() -> void:
	var view := SubViewport.new()
	view.size = Vector2i(120, 120)
	add_child(view)
	add_button(view, "Play", finish).position = Vector2(70, 80)
	var picture := TextureRect.new()
	picture.texture = view.get_texture()
	picture.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_CENTERED
	picture.size = Vector2(640, 360)
	var inward := Transform2D(0.0, Vector2.ONE * 3, 0.0, Vector2(140, 0)).affine_inverse()
	picture.gui_input.connect(func(it: InputEvent) -> void: view.push_input(it.xformed_by(inward)))
	picture.mouse_entered.connect(view.notify_mouse_entered)
	_screen.add_child(picture)
