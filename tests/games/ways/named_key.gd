extends "../kit/flat.gd"
## An early hint names a key that is in no action, and it must be held until a slow bar is full.

var _bar := ProgressBar.new()


func _ready() -> void:
	var hint := add_caption("Hold K to wind a winch")
	get_tree().create_timer(1).timeout.connect(hint.queue_free)
	_bar.step = 0.0
	_screen.add_child(_bar)
	goals = [{"use": add_thing("Winch", Vector2(400, 180), _bar.show)}]


func _process(delta: float) -> void:
	var winds := Input.is_key_pressed(KEY_K) and not _near.is_empty()
	_bar.value = _bar.value + delta * 14 if winds else 0.0
	if _bar.value >= _bar.max_value:
		finish()
