extends "../kit/flat.gd"
## Lighting the brazier sends a lantern off. Broken, its step is cut to a whole number of pixels.

var seconds := 0.0
## What only polling sees: how often the jump key went down, and for how long it was held.
var jumps := 0
var held := 0.0
## In seconds: how far the engine's clock was ever off, and how long a sound of half a second took.
var drift := 0.0
var chime := 0.0

var _lantern := Node2D.new()
var _was_down := false
var _began := Time.get_ticks_usec()


func _ready() -> void:
	stages = ["start", "spark", "drifting", "end"]
	add_child(_lantern)
	goals = [{"use": add_thing("Brazier", Vector2(400, 100), _light)}]
	add_wall("Hedge", Rect2(200, 60, 20, 180))
	var sound := AudioStreamPlayer.new()
	sound.stream = AudioStreamWAV.new()
	var silence := PackedByteArray()
	silence.resize(sound.stream.mix_rate / 2)
	sound.stream.data = silence
	sound.finished.connect(func() -> void: chime = seconds)
	add_child(sound)
	sound.play()


func _process(delta: float) -> void:
	seconds += delta
	var by_the_clock := (Time.get_ticks_usec() - _began) / 1e6
	drift = maxf(drift, absf(by_the_clock - seconds))
	var is_down := Input.is_action_pressed("jump")
	jumps += int(is_down and not _was_down)
	held += delta * int(is_down)
	_was_down = is_down
	if stage == "drifting":
		var step := 100.0 * delta
		_lantern.position.x += int(step) if broken else step
		if _lantern.position.x >= 100.0:
			finish()


## The spark lasts for one engine frame.
func _light() -> void:
	stage = "spark"
	goals = []
	locks = 1
	await get_tree().process_frame
	await get_tree().process_frame
	stage = "drifting"
