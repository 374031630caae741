extends Object
## What the hooks share with the static scripts that the game's rewritten calls go to.
##
## The game may call those before the rest of the hooks exist, and from any thread.

## The run's config, as Python gave it.
static var config := {}
## Whether the game may be waiting for something that takes real time, such as a thread.
static var needs_real_time := false
static var has_notes := false

static var _mutex := Mutex.new()
static var _told: Dictionary[String, bool] = {}
static var _notes: Array[Dictionary] = []


## Queues a note for the run's log, the first time only.
static func tell(topic: String, text: String) -> void:
	_mutex.lock()
	if not _told.has(text):
		_told[text] = true
		_notes.append({"topic": topic, "text": text})
		has_notes = true
	_mutex.unlock()


static func take_notes() -> Array[Dictionary]:
	_mutex.lock()
	var taken := _notes
	_notes = []
	has_notes = false
	_mutex.unlock()
	return taken


static func is_main_thread() -> bool:
	return OS.get_thread_caller_id() == OS.get_main_thread_id()
