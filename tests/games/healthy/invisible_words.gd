extends "../kit/flat.gd"
## A menu with one caption that shows, and others that are invisible in different ways.


func _ready() -> void:
	locks = 1
	add_caption("Plain to see")
	add_caption("Faded by itself").self_modulate.a = 0.0
	add_caption("Untyped").visible_characters = 0
	var frame := Control.new()
	frame.size = Vector2(10, 10)
	frame.clip_contents = true
	_screen.add_child(frame)
	add_caption("Clipped away").reparent(frame)
	add_button(add_menu("Title"), "Play", finish)
