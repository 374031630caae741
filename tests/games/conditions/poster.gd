extends "../kit/story.gd"
## A poster that fades in, with a clock that never stands still. The jump key spoils one letter.

var _title: Label
var _clock: Label


func _ready() -> void:
	_title = add_caption("The Lantern Fair")
	_clock = add_caption("")
	_title.modulate.a = 0.0
	create_tween().tween_property(_title, "modulate:a", 1.0, 1.5)
	_clock.name = "Clock"
	_clock.position = Vector2(500, 20)


func _process(_delta: float) -> void:
	_clock.text = str(Time.get_ticks_msec())


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("jump"):
		_title.text = "The Lantern Fail"
