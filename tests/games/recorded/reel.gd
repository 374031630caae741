extends Node2D
## A minigame: the line must be kept taut for a while, by holding Space and letting go in turn.

const FRAMES_TO_LAND := 150

var has_landed := false

var _tension := 0.0
var _taut_for := 0


func _physics_process(_delta: float) -> void:
	var pulls := Input.is_physical_key_pressed(KEY_SPACE)
	_tension = clampf(_tension + (0.012 if pulls else -0.012), 0.0, 1.0)
	_taut_for = _taut_for + 1 if _tension > 0.05 and _tension < 0.95 else 0
	has_landed = has_landed or _taut_for >= FRAMES_TO_LAND
	queue_redraw()


func _draw() -> void:
	draw_rect(Rect2(20, 20, 200 * _tension, 20), Color.GOLD)
	if has_landed:
		draw_rect(Rect2(20, 60, 40, 40), Color.MAGENTA)
