extends "wait.gd"
## Plays a minute of MP3 once, and in a loop at twice the speed.


func _wait() -> void:
	await _frames(1)
	_note("start")
	var once := _music(false)
	var looping := _music(true)
	looping.pitch_scale = 2.0
	once.finished.connect(_note.bind("end"))
	seen.length = once.stream.get_length()
	await _frames(50 * 60)
	seen.positions = [once.get_playback_position(), looping.get_playback_position()]
	await once.finished


func _music(loops: bool) -> AudioStreamPlayer:
	var silent_frame := PackedByteArray([0xFF, 0xFB, 0x90, 0x00])
	silent_frame.resize(417)
	var data := PackedByteArray()
	for _frame: int in 2290:
		data.append_array(silent_frame)
	var player: AudioStreamPlayer = _add(AudioStreamPlayer.new())
	player.stream = AudioStreamMP3.load_from_buffer(data)
	player.stream.loop = loops
	player.play()
	return player
