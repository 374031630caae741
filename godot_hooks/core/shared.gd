extends Object
## State that the hooks share with the static scripts to which the game's rewritten calls go.
##
## The game may call those scripts from any thread, and before the rest of the hooks exist.

## The run's config, from Python.
static var config := {}
## Whether the game may be waiting for something that takes real time, such as a thread.
static var needs_real_time := false


static func is_main_thread() -> bool:
	return OS.get_thread_caller_id() == OS.get_main_thread_id()
