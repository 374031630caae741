extends RefCounted
## The time that the game has run, in the unit that all of the hooks count in.


## The present frame, at 60 to a game second.
static func frame() -> int:
	return Engine.get_process_frames()
