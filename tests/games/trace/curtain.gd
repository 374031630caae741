extends Control
## A title, and a hall that fades in from black. The bell in the hall is dead if BELL is "dead".

var coins := 0

var _backdrop := ColorRect.new()
var _words := Label.new()
var _button := Button.new()


func _ready() -> void:
	_backdrop.size = get_viewport_rect().size / Vector2(1, 2)
	_backdrop.color = Color.DARK_GREEN
	_words.text = "Curtain"
	_button.text = "Enter"
	_button.size = Vector2(120, 40)
	_button.position = get_viewport_rect().size * Vector2(0.25, 0.75) - _button.size / 2
	_button.pressed.connect(_enter, CONNECT_ONE_SHOT)
	for part: Control in [_backdrop, _words, _button]:
		add_child(part)


func _enter() -> void:
	coins += 1
	RenderingServer.set_default_clear_color(Color.BLACK)
	modulate = Color.BLACK
	_backdrop.color = Color.RED
	_words.text = "A bell hangs here."
	_button.text = "Ring"
	create_tween().tween_property(self, "modulate", Color.WHITE, 0.5).set_delay(1.0)
	if OS.get_environment("BELL") != "dead":
		_button.pressed.connect(_words.set_text.bind("It rings."))
