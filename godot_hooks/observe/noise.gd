extends RefCounted
## Tells the variables that change by themselves from those that somebody changed.
##
## No name is looked at. A variable is noise for one of three things that it was seen to do:
## - It runs: it changed on two frames in a row, as a timer does.
## - It ticks: it changed three times at an even beat while no key but the directions was pressed.
##   Coins along a road do that too, so it counts again once a beat is long overdue.
## - It comes and goes: in such quiet it went back to a value that it had had, as the way that the
##   player faces does.
##
## Only readings count, so the same play gives the same noise.

const PtGameTime := preload("../core/game_time.gd")

const BEATS := 3
const OVERDUE_BEATS := 3
## A flag that was raised and lowered once may still be the story's, unless it is the player's.
const RETURNS := 2
const VALUES_KEPT := 8
const MOST_TRACKS := 5000


class PtTrack:
	var runs := false
	var returns := 0
	## The frame of its last change, and whether that was seen from the very frame before.
	var changed_at := -1
	var was_sudden := false
	## When it last changed in quiet, by the count of quiet frames.
	var beats: Array[int] = []
	var values: Array = []


var _tracks: Dictionary[String, PtTrack] = {}
var _quiet_frames := 0


## Takes in what changed between two readings. Returns whether any of that is unexplained.
func follow(changes: Dictionary, frames: int, is_quiet: bool, players_own: String) -> bool:
	var now := PtGameTime.frame()
	var unexplained := false
	_quiet_frames += frames if is_quiet else 0
	for name: String in changes:
		if not _tracks.has(name) and _tracks.size() >= MOST_TRACKS:
			continue
		var track: PtTrack = _tracks.get_or_add(name, PtTrack.new())
		if track.runs:
			continue
		track.runs = frames == 1 and track.was_sudden and track.changed_at == now - 1
		track.was_sudden = frames == 1
		track.changed_at = now
		track.values = track.values.slice(1 - VALUES_KEPT) + [changes[name][0]]
		if is_quiet:
			track.beats.assign(track.beats.slice(1 - BEATS) + [_quiet_frames])
			if track.values.has(changes[name][1]):
				track.returns += RETURNS if name.begins_with(players_own) else 1
		unexplained = unexplained or not has(name)
	return unexplained


func has(name: String) -> bool:
	var track: PtTrack = _tracks.get(name)
	return track != null and (track.runs or track.returns >= RETURNS or _ticks(track))


func runs(name: String) -> bool:
	return _tracks.has(name) and _tracks[name].runs


## Those that are noise now.
func names() -> Array:
	return _tracks.keys().filter(has)


func _ticks(track: PtTrack) -> bool:
	if track.beats.size() < BEATS:
		return false
	var first := track.beats[1] - track.beats[0]
	var second := track.beats[2] - track.beats[1]
	var beat := maxi(first, second)
	var is_even := beat <= mini(first, second) * 3
	return is_even and _quiet_frames - track.beats[2] <= beat * OVERDUE_BEATS
