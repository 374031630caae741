extends RefCounted
## Ends each sound after its length in game time.
##
## The mixer runs in real time, so by itself it would end a sound late in a fast run, and early in a
## run that waits for the bot. With no audio device, the mixer is stopped altogether.

const PtGameTime := preload("../core/game_time.gd")
const PtNotes := preload("../core/notes.gd")
const PtRoundRobin := preload("round_robin.gd")

## No signal reports play(), so this many silent players are polled on each frame.
const IDLE_PLAYERS_PER_FRAME := 128
## The rounding error that is allowed in a sound's position, in seconds.
const ROUNDING := 1.0 / 6000.0
## The mixer refuses a speed of zero. At this speed it never reaches the next sample.
const STANDSTILL := 1e-9
## The mixer reads a little ahead, so the position where a sound starts is rounded down to this.
const START_STEP := 0.05
const COMPRESSED: Array[String] = ["AudioStreamPlaybackMP3", "AudioStreamPlaybackOggVorbis"]
## To advance a compressed sound, one frame of it is mixed into this many samples and discarded.
const MIXED_SAMPLES := 16


## The sound that one audio player is playing.
class PtPlaying:
	var playback_id := 0
	var frames := 0
	## The last engine frame on which the sound was playing.
	var seen := 0
	var position := 0.0
	var length := 0.0
	var loops := false
	## The seconds left of earlier sounds that overlap the newest.
	var earlier: Array[float] = []


## The instance ids of all audio players.
var _known: Dictionary[int, bool] = {}
var _busy := []
var _idle := PtRoundRobin.new()
var _playing: Dictionary[int, PtPlaying] = {}
var _silent := AudioServer.get_driver_name() == "Dummy"
var _speed := 1.0
var _keeps_positions: bool


## Seeking is slow, so playback positions are updated only for a game that reads them.
func _init(keeps_positions: bool) -> void:
	_keeps_positions = keeps_positions and _silent
	_stop_mixer()


func watch(player: Node) -> void:
	if not _known.has(player.get_instance_id()):
		_known[player.get_instance_id()] = true
		_busy.append(player.get_instance_id())


## Advances every sound by one frame.
func advance() -> void:
	_stop_mixer()
	var due := _busy + _idle.take(IDLE_PLAYERS_PER_FRAME)
	_busy = []
	for id: int in due:
		var player: Node = instance_from_id(id)
		if player == null:
			_known.erase(id)
			_playing.erase(id)
		elif player.has_stream_playback() and player.is_inside_tree():
			_busy.append(id)
			_advance_player(player, id)
		else:
			_idle.add(id)


func _advance_player(player: Node, id: int) -> void:
	var sound := _sound_of(player, id)
	sound.seen = Engine.get_process_frames()
	if sound.length <= 0.0 or player.stream_paused or not player.can_process():
		return
	sound.frames += 1
	var step: float = 1.0 / PtGameTime.engine_fps * player.pitch_scale * _speed
	sound.position += step
	if _keeps_positions:
		_keep_position(player, sound, step)
	if sound.loops:
		return
	# This turns off the engine's own check for the end. A positional sound needs a frame to start.
	player.set_process_internal(false)
	if sound.frames > 1:
		player.set_physics_process_internal(false)
	var ended := sound.position >= sound.length - ROUNDING
	if ended:
		player.stop()
		_playing.erase(id)
	if _advance_earlier(sound, step) or ended:
		PtNotes.add("stand_in", "Sounds finish after their length in game time.")
		player.finished.emit()


func _keep_position(player: Node, sound: PtPlaying, step: float) -> void:
	var playback: AudioStreamPlayback = player.get_stream_playback()
	AudioServer.lock()
	if sound.frames == 1 or not playback.get_class() in COMPRESSED:
		playback.seek(fmod(sound.position, sound.length))
	elif sound.loops or sound.position < sound.length - START_STEP:
		# Mixing is faster than seeking, which decodes a long stretch. Mixing past the end would stop it.
		var mixed := AudioServer.playback_speed_scale * MIXED_SAMPLES / AudioServer.get_mix_rate()
		playback.mix_audio(step / mixed, MIXED_SAMPLES)
	AudioServer.unlock()


## Advances the overlapped sounds, and returns whether one of them ended.
func _advance_earlier(sound: PtPlaying, step: float) -> bool:
	var before := sound.earlier.size()
	for index: int in range(before - 1, -1, -1):
		sound.earlier[index] -= step
		if sound.earlier[index] <= ROUNDING:
			sound.earlier.remove_at(index)
	return sound.earlier.size() < before


func _sound_of(player: Node, id: int) -> PtPlaying:
	var playback_id: int = player.get_stream_playback().get_instance_id()
	var last: PtPlaying = _playing.get(id)
	if last != null and last.playback_id == playback_id:
		return last
	var sound := PtPlaying.new()
	sound.playback_id = playback_id
	sound.position = floorf(player.get_playback_position() / START_STEP + 0.001) * START_STEP
	sound.length = _length(player.stream)
	sound.loops = _loops(player.stream)
	if last != null and player.max_polyphony > 1 and last.seen == Engine.get_process_frames() - 1:
		sound.earlier = last.earlier
		sound.earlier.append(last.length - last.position)
		sound.earlier = sound.earlier.slice(1 - player.max_polyphony)
	_playing[id] = sound
	return sound


func _length(stream: AudioStream) -> float:
	var length := stream.get_length() if stream != null else 0.0
	if length <= 0.0:
		for part: AudioStream in _parts(stream):
			length = maxf(length, _length(part))
	return length


func _loops(stream: AudioStream) -> bool:
	if stream is AudioStreamWAV:
		return stream.loop_mode != AudioStreamWAV.LOOP_DISABLED
	return stream != null and (stream.get("loop") == true or _parts(stream).any(_loops))


func _parts(stream: AudioStream) -> Array:
	if stream is AudioStreamRandomizer:
		return range(stream.streams_count).map(stream.get_stream)
	if stream is AudioStreamSynchronized:
		return range(stream.stream_count).map(stream.get_sync_stream)
	return []


func _stop_mixer() -> void:
	if AudioServer.playback_speed_scale > STANDSTILL * 2.0:
		_speed = AudioServer.playback_speed_scale
		if _silent:
			AudioServer.playback_speed_scale = STANDSTILL
