extends RefCounted
## Announces one drawn frame for each frame, whether none, some or all of them are really drawn.

const PtNotes := preload("../core/notes.gd")

var _announces_start: bool


## The engine does real work on frame_pre_draw, so that is sent only to a game that listens.
func _init(announces_start: bool) -> void:
	_announces_start = announces_start
	if announces_start:
		RenderingServer.set_block_signals(true)
	else:
		# A real draw may start as usual, but its end is kept from the game.
		RenderingServer.frame_pre_draw.connect(RenderingServer.set_block_signals.bind(true))


func announce() -> void:
	RenderingServer.set_block_signals(false)
	if _announces_start:
		PtNotes.tell("stand_in", "RenderingServer.frame_pre_draw is emitted once on every frame.")
		RenderingServer.frame_pre_draw.emit()
	if RenderingServer.frame_post_draw.has_connections():
		PtNotes.tell("stand_in", "RenderingServer.frame_post_draw is emitted once on every frame.")
		RenderingServer.frame_post_draw.emit()
	RenderingServer.set_block_signals(_announces_start)
