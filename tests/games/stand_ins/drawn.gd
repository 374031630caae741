extends "wait.gd"


func _wait() -> void:
	for _frame: int in 30:
		await RenderingServer.frame_post_draw
