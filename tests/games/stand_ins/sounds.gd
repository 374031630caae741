extends "wait.gd"
## Plays half-second sounds in every way that changes when they end.


func _wait() -> void:
	await _frames(1)
	_note("start")
	_player("plain").play()
	_player("2d", AudioStreamPlayer2D.new()).play()
	_player("3d", AudioStreamPlayer3D.new()).play()
	_player("offset").play(0.25)
	var high := _player("high")
	high.pitch_scale = 2.0
	high.play()
	var looping := _player("looping")
	looping.stream.loop_mode = AudioStreamWAV.LOOP_FORWARD
	looping.stream.loop_end = 11025
	looping.play()
	var random := _player("random")
	random.stream = AudioStreamRandomizer.new()
	random.stream.add_stream(0, _silence(0.5))
	random.play()
	var changed := {}
	for how: String in ["held", "disabled", "stopped", "restarted", "overlapped", "freed"]:
		changed[how] = _player(how)
		changed[how].play()
	changed.overlapped.max_polyphony = 2
	await _frames(10)
	# The mixer would get to the end of them all meanwhile.
	OS.delay_msec(700)
	changed.held.stream_paused = true
	changed.disabled.process_mode = PROCESS_MODE_DISABLED
	changed.stopped.stop()
	changed.restarted.play()
	changed.overlapped.play()
	changed.freed.free()
	await _frames(5)
	seen.position = snappedf(get_node("plain").get_playback_position(), 0.05)
	seen.playing = get_node("plain").playing
	changed.held.stream_paused = false
	changed.disabled.process_mode = PROCESS_MODE_INHERIT
	await _frames(60)


func _player(label: String, player: Node = AudioStreamPlayer.new()) -> Node:
	player.name = label
	player.stream = _silence(0.5)
	player.finished.connect(_note.bind(label))
	return _add(player)
