extends "../kit/flat.gd"
## A fish bites for a moment now and then. The clock has stopped, and the camera looks elsewhere.

var biting := false

var _frames := 0


func _ready() -> void:
	add_thing("Sign", Vector2(300, 100), say.bind("Gone fishing."))
	get_viewport().canvas_transform.origin = Vector2(2000, 0)


func _process(_delta: float) -> void:
	_frames += 1
	biting = _frames % 200 > 190
	if Input.is_action_just_pressed("attack") and biting:
		items["fish"] = items.get("fish", 0) + 1
	if Input.is_action_just_pressed("inventory"):
		finish()
