extends "../kit/flat.gd"
## A long cutscene, then a target that is not ready for a while.

var _open := false


func _ready() -> void:
	locks = 1
	await get_tree().create_timer(45).timeout
	locks = 0
	goals = [{"use": null}]
	await get_tree().create_timer(5).timeout
	goals = [{"use": add_thing("Oven", Vector2(300, 100), _take)}]
	await get_tree().create_timer(200).timeout
	_open = true


func _take() -> void:
	if _open:
		finish()
