extends RefCounted
## Ends each video after its length in game time. A video with sound would follow the mixer's time.

const PtGameTime := preload("../core/game_time.gd")
const PtNotes := preload("../core/notes.gd")

## A video without sound ends by itself within this time after its length.
const GRACE_SECONDS := 0.25

## The seconds that each player has played, by instance id.
var _played: Dictionary[int, float] = {}


func watch(player: VideoStreamPlayer) -> void:
	_played[player.get_instance_id()] = 0.0


func advance() -> void:
	for id: int in _played.keys():
		var player: VideoStreamPlayer = instance_from_id(id)
		if player == null:
			_played.erase(id)
		elif not (player.is_inside_tree() and player.is_playing()):
			_played[id] = 0.0
		elif player.can_process() and not (player.paused or player.loop):
			_played[id] += 1.0 / PtGameTime.engine_fps * player.speed_scale
			var length := player.get_stream_length()
			if length > 0.0 and _played[id] >= length + GRACE_SECONDS:
				PtNotes.add("stand_in", "Videos finish after their length in game time.")
				player.stop()
				player.finished.emit()
