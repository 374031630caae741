extends "../stand_ins/wait.gd"
## Waits for ten minutes of the clock in each of three ways.

const WAIT_MSEC := 600_000


func _wait() -> void:
	await _frames(1)
	seen["date"] = Time.get_date_string_from_system()
	seen["hour"] = Time.get_datetime_dict_from_system().hour
	var began := Time.get_ticks_msec()
	var second := Time.get_unix_time_from_system()
	await _frames(120)
	seen["two seconds"] = Time.get_ticks_msec() - began
	OS.delay_msec(WAIT_MSEC)
	var until := Time.get_ticks_msec() + WAIT_MSEC
	while Time.get_ticks_msec() < until:
		pass
	await _frames(1)
	seen["minutes"] = roundi((Time.get_unix_time_from_system() - second) / 60)
	seen["usec"] = Time.get_ticks_usec()
	seen["fps"] = Engine.get_frames_per_second()
