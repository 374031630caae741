extends "../stand_ins/wait.gd"


func _wait() -> void:
	var sheet: ColorRect = _add(ColorRect.new())
	sheet.color = Color.RED
	sheet.size = Vector2(100, 100)
	await _frames(2)
	var texture := get_viewport().get_texture()
	var image := texture.get_image()
	seen["size"] = str(image.get_size())
	seen["corner"] = image.get_pixel(50, 50).to_html(false)
	seen["other"] = ImageTexture.create_from_image(image).get_image().get_width()
