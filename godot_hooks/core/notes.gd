extends RefCounted
## Queues notes for the run's log. It works from any thread, and before Python is connected.

## Emitted during long work within one frame, so that Python does not take the work for a hang.
signal worked

## Whether [method take] has anything to return. It is cheap enough to read on every frame.
static var has_new := false

static var _mutex := Mutex.new()
static var _seen: Dictionary[String, bool] = {}
static var _queue: Array[Dictionary] = []


## Queues a note about the game, unless the same text has been queued before.
static func add(topic: String, text: String) -> void:
	_mutex.lock()
	if not _seen.has(text):
		_seen[text] = true
		_queue.append({"topic": topic, "text": text})
		has_new = true
	_mutex.unlock()


static func take() -> Array[Dictionary]:
	_mutex.lock()
	var taken := _queue
	_queue = []
	has_new = false
	_mutex.unlock()
	return taken
