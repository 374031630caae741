extends Logger
## Collects the engine's errors and warnings, each once. The engine calls it from any thread.

const MOST_OF_EACH_SORT := 200
const DEEPEST_STACK := 20
const LONGEST_MESSAGE := 2000

## While the hooks read the game's variables, a getter's errors are not the game's doing.
var muted := false
var pending := false
var script_errors := 0

var _mutex := Mutex.new()
var _seen: Dictionary[bool, Dictionary] = {true: {}, false: {}}
var _queue: Array[Dictionary] = []


## The new ones, each with "script" (whether it is a script error), message, file, line and stack.
func take() -> Array[Dictionary]:
	_mutex.lock()
	var taken := _queue
	_queue = []
	pending = false
	_mutex.unlock()
	return taken


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	script_backtraces: Array[ScriptBacktrace]
) -> void:
	if muted and OS.get_thread_caller_id() == OS.get_main_thread_id():
		return
	var in_script := error_type == ERROR_TYPE_SCRIPT
	var message := (code if rationale.is_empty() else rationale).left(LONGEST_MESSAGE)
	var key := "%s:%d:%s" % [file, line, "" if in_script else message]
	_mutex.lock()
	script_errors += int(in_script)
	var seen := _seen[in_script]
	if not seen.has(key) and seen.size() < MOST_OF_EACH_SORT:
		seen[key] = true
		var error := {"script": in_script, "message": message, "file": file, "line": line}
		error["stack"] = _stack(script_backtraces)
		_queue.append(error)
		pending = true
	_mutex.unlock()


func _stack(backtraces: Array[ScriptBacktrace]) -> Array[String]:
	var calls: Array[String] = []
	for trace: ScriptBacktrace in backtraces:
		for index: int in mini(trace.get_frame_count(), DEEPEST_STACK):
			var place := "%s:%d" % [trace.get_frame_file(index), trace.get_frame_line(index)]
			calls.append("%s in %s" % [place, trace.get_frame_function(index)])
	return calls
