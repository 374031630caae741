extends Object
## Replaces the engine's clocks with game time.
##
## Each public function replaces the method of Time, OS, Engine or AudioServer that has the same
## name.

const PtGameTime := preload("../../core/game_time.gd")
const PtNotes := preload("../../core/notes.gd")
const PtShared := preload("../../core/shared.gd")

const MILLION := 1_000_000
## Noon on Wednesday, 12 June 2030. It is in the future, so that a real player's saves are older.
const FIRST_SECOND := 1_907_496_000
## A run that starts from saves begins this much later, so that another run's saves are older too.
const SECONDS_SINCE_SAVING := 2 * 3600
## Reading the clock takes a microsecond, plus one for each this many earlier readings in the frame.
## So a loop that waits for the clock ends soon, while ordinary readings fit in their frame.
const READINGS_PER_MICROSECOND := 1000

static var _frame := 0
static var _readings := 0
## Microseconds that readings and delays have taken in this frame.
static var _spent := 0
## Microseconds by which earlier frames ran over.
static var _overrun := 0
static var _threads_frame := -1
static var _threads_offset := 0


static func get_ticks_usec() -> int:
	if not PtShared.is_main_thread():
		return _ticks_for_a_thread()
	_spend(0)
	if _readings == 0:
		PtNotes.add("stand_in", "The engine's clocks follow game time, from noon on 2030-06-12.")
	_readings += 1
	_spent += 1 + _readings / READINGS_PER_MICROSECOND
	return _start_of_frame() + _spent


static func get_ticks_msec() -> int:
	return get_ticks_usec() / 1000


static func get_unix_time_from_system() -> float:
	var later := SECONDS_SINCE_SAVING if PtShared.config["has_saves"] else 0
	# The seed moves both clocks a little, for a game that takes its own seed from one of them.
	return FIRST_SECOND + later + _seed() % 1000 + float(get_ticks_usec()) / MILLION


static func get_datetime_dict_from_system(_utc := false) -> Dictionary:
	return Time.get_datetime_dict_from_unix_time(_second()).merged({"dst": false})


static func get_date_dict_from_system(_utc := false) -> Dictionary:
	return Time.get_date_dict_from_unix_time(_second())


static func get_time_dict_from_system(_utc := false) -> Dictionary:
	return Time.get_time_dict_from_unix_time(_second())


static func get_datetime_string_from_system(_utc := false, use_space := false) -> String:
	return Time.get_datetime_string_from_unix_time(_second(), use_space)


static func get_date_string_from_system(_utc := false) -> String:
	return Time.get_date_string_from_unix_time(_second())


static func get_time_string_from_system(_utc := false) -> String:
	return Time.get_time_string_from_unix_time(_second())


static func get_time_zone_from_system() -> Dictionary:
	return {"bias": 0, "name": "UTC"}


static func delay_usec(usec: int) -> void:
	if PtShared.is_main_thread():
		_spend(maxi(usec, 0))
	if PtShared.needs_real_time or not PtShared.is_main_thread():
		OS.delay_usec(maxi(usec, 0))


static func delay_msec(msec: int) -> void:
	delay_usec(msec * 1000)


static func get_frames_per_second() -> float:
	return PtGameTime.engine_fps


static func get_frames_drawn() -> int:
	return Engine.get_process_frames()


static func get_time_since_last_mix() -> float:
	return 0.0


static func get_time_to_next_mix() -> float:
	return 0.0


static func get_output_latency() -> float:
	return 0.0


## Notes that the game has a thread, so that its waits may need real time from now on.
static func note_thread(thread: Thread, _file: int) -> Thread:
	PtShared.needs_real_time = true
	return thread


## Advances the clock within this frame.
static func _spend(usec: int) -> void:
	if _frame != Engine.get_process_frames():
		_frame = Engine.get_process_frames()
		_overrun += maxi(_spent - MILLION / PtGameTime.engine_fps, 0)
		_readings = 0
		_spent = 0
	_spent += usec


## Returns a time that runs within a frame, since no frame passes while the game joins a thread.
static func _ticks_for_a_thread() -> int:
	if _threads_frame != Engine.get_process_frames():
		_threads_frame = Engine.get_process_frames()
		_threads_offset = _start_of_frame() - Time.get_ticks_usec()
	return Time.get_ticks_usec() + _threads_offset


## Returns the frame's time. It starts at one second, which is about a real game's start-up time.
static func _start_of_frame() -> int:
	var played: int = Engine.get_process_frames() * MILLION / PtGameTime.engine_fps
	return MILLION + _seed() % 1000 * 1000 + played + _overrun


static func _second() -> int:
	return int(get_unix_time_from_system())


static func _seed() -> int:
	return PtShared.config["seed"]
