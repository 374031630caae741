extends RefCounted
## Writes a run's input recording: one JSON line for each thing that happens, with its frame.
##
## Every line is flushed, because a run that hangs or crashes is the one that most needs a replay.

const PtSecrets := preload("../core/secrets.gd")
const PtSnapshot := preload("snapshot.gd")
const PtWorld := preload("../observe/world.gd")

const FORMAT := 3
const SAMPLE_FRAMES := 30
## Sampling the state is costly, so it is done less often after the first half minute.
const EARLY_FRAMES := 1800
const LATER_SAMPLE_FRAMES := 120

## The frame that new lines are written with.
var frame := 0

var _snapshot: PtSnapshot
var _file: FileAccess
var _state := {}
var _stage := ""


func _init(path: String, world: PtWorld) -> void:
	_snapshot = PtSnapshot.new(world)
	_file = FileAccess.open(path, FileAccess.WRITE)
	write({"format": FORMAT})


## Returns whether the regular sample of the game's state is due on this frame.
static func is_sampled(now: int) -> bool:
	return now % (SAMPLE_FRAMES if now < EARLY_FRAMES else LATER_SAMPLE_FRAMES) == 0


func write(line: Dictionary) -> void:
	if _file != null:
		var shown: Dictionary = PtSecrets.hidden({"frame": frame}.merged(line))
		_file.store_line(JSON.stringify(shown, "", false, true))
		_file.flush()


## Writes the stage if it is new, and returns whether it is. An empty stage is ignored.
func note_stage(stage: String) -> bool:
	if stage.is_empty() or stage == _stage:
		return false
	_stage = stage
	write({"stage": stage})
	return true


## Writes what has changed since the last sample. A value that is no longer there is null.
func sample(player: Node) -> void:
	var state := _snapshot.brief(player)
	var changed := {}
	for name: String in state.merged(_state):
		var value: Variant = state.get(name)
		var before: Variant = _state.get(name)
		if typeof(value) != typeof(before) or value != before:
			changed[name] = value
	_state = state
	var address := PtSnapshot.address_of(player)
	write({"player": address, "state": changed, "wall": Time.get_ticks_msec()})


## Samples the last frame. With [param thorough], it writes the state of every node too.
func sample_last(player: Node, thorough: bool) -> void:
	write({"last": true})
	sample(player)
	if thorough:
		write({"world": _snapshot.whole()})


## Writes the last line. Anything after it is dropped.
func close(stage := "") -> void:
	write({"end": stage if stage else _stage, "memory": _snapshot.adapters_memory()})
	_file = null
