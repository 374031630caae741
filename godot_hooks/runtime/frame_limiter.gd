extends RefCounted
## Slows the game to real speed when asked, and draws as often as it can for a person who watches.

const PtGameTime := preload("../core/game_time.gd")

const FRAME_USEC := 16667
## A game that is further behind real time than this does not try to catch up.
const SLACK_USEC := 250_000

var real_time := false
var watched := false

var _deadline := 0
var _drawn_at := 0
var _draw_cost := 0


func end_frame(real_for_now: bool) -> void:
	var real := real_time or real_for_now
	if not (real or watched):
		return
	var now := Time.get_ticks_usec()
	var elapsed_usec := FRAME_USEC * PtGameTime.frames_elapsed()
	_deadline = maxi(_deadline + elapsed_usec, now - SLACK_USEC - _draw_cost) if real else now
	if watched and _is_time_to_draw(real, now):
		RenderingServer.force_draw()
		_drawn_at = Time.get_ticks_usec()
		_draw_cost = _drawn_at - now
		now = _drawn_at
	if _deadline > now:
		OS.delay_usec(_deadline - now)


## Returns whether to draw now. At real speed, drawing gets only the time that the game leaves.
func _is_time_to_draw(real: bool, now: int) -> bool:
	if real:
		return now <= _deadline or now - _drawn_at >= maxi(FRAME_USEC * 4, _draw_cost)
	return now - _drawn_at >= maxi(FRAME_USEC * 2, _draw_cost)
