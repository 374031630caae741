extends "../kit/flat.gd"

var _cinema := AnimationPlayer.new()


func _ready() -> void:
	var dance := Animation.new()
	dance.loop_mode = Animation.LOOP_LINEAR if broken else Animation.LOOP_NONE
	dance.length = 20
	_cinema.name = "Cinema"
	_cinema.add_animation_library("", AnimationLibrary.new())
	_cinema.get_animation_library("").add_animation("dance", dance)
	add_child(_cinema)
	goals = [{"use": add_thing("Dancer", Vector2(300, 100), _dance)}]


func _dance() -> void:
	if locks == 0:
		locks = 1
		add_caption("The dance begins")
		_cinema.play("dance")
		await _cinema.animation_finished
		finish()
