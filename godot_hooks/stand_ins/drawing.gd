extends RefCounted
## Emits RenderingServer's draw signals once on each frame, whether or not the frame is drawn.

const PtNotes := preload("../core/notes.gd")

var _emits_pre_draw: bool


## The engine does real work on frame_pre_draw, so that signal is emitted only if the game uses it.
func _init(emits_pre_draw: bool) -> void:
	_emits_pre_draw = emits_pre_draw
	if emits_pre_draw:
		RenderingServer.set_block_signals(true)
	else:
		# A real draw emits frame_pre_draw as usual, but its frame_post_draw is blocked.
		RenderingServer.frame_pre_draw.connect(RenderingServer.set_block_signals.bind(true))


func announce() -> void:
	RenderingServer.set_block_signals(false)
	if _emits_pre_draw:
		PtNotes.add("stand_in", "RenderingServer.frame_pre_draw is emitted once on every frame.")
		RenderingServer.frame_pre_draw.emit()
	if RenderingServer.frame_post_draw.has_connections():
		PtNotes.add("stand_in", "RenderingServer.frame_post_draw is emitted once on every frame.")
		RenderingServer.frame_post_draw.emit()
	RenderingServer.set_block_signals(_emits_pre_draw)
