extends ResourceFormatLoader
## Delays the end of a frame until the threaded loads that were requested in it are done.
##
## Requests cannot be listed, but every loader is asked about a path when its load starts. The
## launcher leaves the engine one thread for background tasks, so once an empty task has run, the
## loads that were queued before it have started. This loader itself loads nothing.

const TIMEOUT_MSEC := 10_000
## The bits of an instance id above these count the objects that have ever been created.
const SLOT_BITS := 24

var _objects_made := 0
## Whether the game has created an object since the last wait. Each request creates one.
var _may_have_requested := false
var _task := -1
var _started: Array[String] = []
var _lock := Mutex.new()


func _recognize_path(path: String, _type: StringName) -> bool:
	if OS.get_thread_caller_id() != OS.get_main_thread_id():
		_lock.lock()
		_started.append(path)
		_lock.unlock()
	return false


## Notes whether objects were created since the last call. The hooks create some on most frames, and
## those are left out, because waiting for loads takes longer than many a game's whole frame.
##
## Once the pointer has moved, the engine's physics picking creates one on each physics frame. It
## counts as the game's, since the handlers that picking calls may request a load.
func count_objects(by_the_game: bool) -> void:
	var before := _objects_made
	_objects_made = RefCounted.new().get_instance_id() >> SLOT_BITS
	_may_have_requested = _may_have_requested or (by_the_game and _objects_made != before + 1)


func finish() -> void:
	count_objects(true)
	# A load that has timed out is left to finish by itself.
	if _task != -1 and not _await_task(0):
		return
	if not _may_have_requested:
		return
	_may_have_requested = false
	var deadline := Time.get_ticks_msec() + TIMEOUT_MSEC
	_task = WorkerThreadPool.add_task(OS.get_process_id)
	if not _await_task(deadline):
		return
	var paths := _take_started()
	while not paths.is_empty():
		for path: String in paths:
			_await(_is_loaded.bind(path), deadline)
			var uid := ResourceLoader.get_resource_uid(path)
			if uid != ResourceUID.INVALID_ID:
				_await(_is_loaded.bind(ResourceUID.id_to_text(uid)), deadline)
		paths = _take_started()


func _take_started() -> Array[String]:
	_lock.lock()
	var paths := _started
	_started = []
	_lock.unlock()
	return paths


func _is_loaded(path: String) -> bool:
	return ResourceLoader.load_threaded_get_status(path) != ResourceLoader.THREAD_LOAD_IN_PROGRESS


func _await_task(deadline: int) -> bool:
	if not _await(WorkerThreadPool.is_task_completed.bind(_task), deadline):
		return false
	WorkerThreadPool.wait_for_task_completion(_task)
	_task = -1
	return true


func _await(done: Callable, deadline: int) -> bool:
	while not done.call():
		if Time.get_ticks_msec() >= deadline:
			return false
		# The load may itself be waiting for the renderer, which only this thread drives.
		RenderingServer.force_sync()
		OS.delay_usec(10)
	return true
