extends "wait.gd"


func _wait() -> void:
	var voice: AudioStreamPlayer = _add(AudioStreamPlayer.new())
	voice.stream = _silence(5.0)
	voice.play()
	await voice.finished
