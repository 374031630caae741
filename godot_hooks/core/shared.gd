extends Object
## What the hooks share with the static scripts that the game's rewritten calls go to.
##
## The game may call those before the rest of the hooks exist, and from any thread.

## The run's config, as Python gave it.
static var config := {}
## Whether the game may be waiting for something that takes real time, such as a thread.
static var needs_real_time := false


static func is_main_thread() -> bool:
	return OS.get_thread_caller_id() == OS.get_main_thread_id()
