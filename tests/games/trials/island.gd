extends "../kit/flat.gd"
## A jump crosses the river. The hermit beyond it is a plain body, whose child has the script.

const WATER := 2


class Voice:
	extends Node2D


var _hermit := add_wall("Hermit", Rect2(540, 60, 20, 20))


func _ready() -> void:
	player.collision_mask = 1 | WATER
	add_wall("River", Rect2(300, 0, 30, 360)).collision_layer = WATER
	_hermit.add_child(Voice.new())


func _input(event: InputEvent) -> void:
	if event.is_action_pressed("interact") and player.position.distance_to(_hermit.position) < 50:
		finish()
	elif event.is_action_pressed("jump"):
		player.collision_mask = 1
		await get_tree().create_timer(0.7).timeout
		player.collision_mask = 1 | WATER
