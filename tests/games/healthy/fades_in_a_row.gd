extends "../kit/story.gd"
## Page after page, each left by a fade during which its button must not be pressed again.

var _curtain := ColorRect.new()
var _pages := 0
var _fading := false


func _ready() -> void:
	_curtain.size = get_viewport().get_visible_rect().size
	_curtain.color.a = 0.0
	_curtain.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_screen.add_child(_curtain)
	add_button(add_menu("Page"), "Next", _turn)


func _turn() -> void:
	if _fading:
		_pages = -1000
	_fading = true
	await create_tween().tween_property(_curtain, "color:a", 1.0, 0.7).finished
	_pages += 1
	await create_tween().tween_property(_curtain, "color:a", 0.0, 0.7).finished
	_fading = false
	if _pages == 4:
		finish()
