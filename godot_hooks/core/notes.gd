extends RefCounted
## Lets any part of the hooks speak to the run's log, from any thread and before the link exists.

## Emitted during long work within one frame, so that it is not taken for a hang.
signal worked

static var _mutex := Mutex.new()
static var _told: Dictionary[String, bool] = {}
static var _queue: Array[Dictionary] = []


## Queues something that was worked out about the game, or noticed in it, the first time only.
static func tell(topic: String, text: String) -> void:
	_mutex.lock()
	if not _told.has(text):
		_told[text] = true
		_queue.append({"topic": topic, "text": text})
	_mutex.unlock()


static func take() -> Array[Dictionary]:
	_mutex.lock()
	var taken := _queue
	_queue = []
	_mutex.unlock()
	return taken
