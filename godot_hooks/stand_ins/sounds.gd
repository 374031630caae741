extends RefCounted
## Ends each sound after its length in frames.
##
## The mixer runs on the wall clock, so by itself it would end a sound late in a fast run, and early
## in one that waits for the bot. Where nobody can listen it is stopped altogether.

const PtGameTime := preload("../core/game_time.gd")
const PtNotes := preload("../core/notes.gd")
const PtRoundRobin := preload("round_robin.gd")

## No signal tells of play(), so silent players are asked in turn.
const IDLE_ONES_PER_FRAME := 128
## In seconds.
const ROUNDING := 1.0 / 6000.0
## The mixer refuses a speed of zero. At this one it never gets to the next sample.
const STANDSTILL := 1e-9
## The mixer reads a little ahead, so the position where a sound starts is rounded down to this.
const START_STEP := 0.05
const COMPRESSED: Array[String] = ["AudioStreamPlaybackMP3", "AudioStreamPlaybackOggVorbis"]
## One frame of such a sound is squeezed into so many samples, and thrown away.
const MIXED_SAMPLES := 16


## What one player is playing.
class PtPlaying:
	var playback_id := 0
	var frames := 0
	## The last frame on which it had not been stopped.
	var seen := 0
	var position := 0.0
	var length := 0.0
	var loops := false
	## The seconds left of earlier sounds that overlap the newest.
	var earlier: Array[float] = []


## Players, by instance id.
var _known: Dictionary[int, bool] = {}
var _busy := []
var _idle := PtRoundRobin.new()
var _playing: Dictionary[int, PtPlaying] = {}
var _silent := AudioServer.get_driver_name() == "Dummy"
var _speed := 1.0
var _keeps_positions: bool


## Seeking is slow, so positions are kept only for a game that reads them.
func _init(keeps_positions: bool) -> void:
	_keeps_positions = keeps_positions and _silent
	_hold_mixer()


func watch(player: Node) -> void:
	if not _known.has(player.get_instance_id()):
		_known[player.get_instance_id()] = true
		_busy.append(player.get_instance_id())


## Lets one frame of every sound pass.
func advance() -> void:
	_hold_mixer()
	var due := _busy + _idle.take(IDLE_ONES_PER_FRAME)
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
	var sound := _follow(player, id)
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
	# The engine's own check for the end is switched off, once a positional sound has started.
	player.set_process_internal(false)
	if sound.frames > 1:
		player.set_physics_process_internal(false)
	var ended := sound.position >= sound.length - ROUNDING
	if ended:
		player.stop()
		_playing.erase(id)
	if _advance_earlier(sound, step) or ended:
		PtNotes.tell("stand_in", "Sounds finish after their length in game time.")
		player.finished.emit()


func _keep_position(player: Node, sound: PtPlaying, step: float) -> void:
	var playback: AudioStreamPlayback = player.get_stream_playback()
	AudioServer.lock()
	if sound.frames == 1 or not playback.get_class() in COMPRESSED:
		playback.seek(fmod(sound.position, sound.length))
	elif sound.loops or sound.position < sound.length - START_STEP:
		# Each seek would decode a long stretch afresh. Mixing past the end would stop it early.
		var mixed := AudioServer.playback_speed_scale * MIXED_SAMPLES / AudioServer.get_mix_rate()
		playback.mix_audio(step / mixed, MIXED_SAMPLES)
	AudioServer.unlock()


## Whether one of the overlapped sounds ended.
func _advance_earlier(sound: PtPlaying, step: float) -> bool:
	var before := sound.earlier.size()
	for index: int in range(before - 1, -1, -1):
		sound.earlier[index] -= step
		if sound.earlier[index] <= ROUNDING:
			sound.earlier.remove_at(index)
	return sound.earlier.size() < before


func _follow(player: Node, id: int) -> PtPlaying:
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


func _hold_mixer() -> void:
	if AudioServer.playback_speed_scale > STANDSTILL * 2.0:
		_speed = AudioServer.playback_speed_scale
		if _silent:
			AudioServer.playback_speed_scale = STANDSTILL
