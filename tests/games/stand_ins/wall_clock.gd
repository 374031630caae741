extends "wait.gd"


func _wait() -> void:
	var until := Time.get_ticks_msec() + 1500
	while Time.get_ticks_msec() < until:
		await get_tree().process_frame
