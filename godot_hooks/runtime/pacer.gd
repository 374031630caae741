extends RefCounted
## Holds the game to real speed when asked, and draws for a watcher as often as the machine manages.

const PtGameTime := preload("../core/game_time.gd")

const FRAME_USEC := 16667
## Further behind than this, the pace starts afresh rather than rushing to catch up.
const SLACK_USEC := 250_000

var real_time := false
var watched := false

var _deadline := 0
var _drawn := 0
var _draw_cost := 0


func end_frame(real_for_now: bool) -> void:
	var real := real_time or real_for_now
	if not (real or watched):
		return
	var now := Time.get_ticks_usec()
	var turn_usec := FRAME_USEC * PtGameTime.frames_in_turn()
	_deadline = maxi(_deadline + turn_usec, now - SLACK_USEC - _draw_cost) if real else now
	if watched and _is_time_to_draw(real, now):
		RenderingServer.force_draw()
		_drawn = Time.get_ticks_usec()
		_draw_cost = _drawn - now
		now = _drawn
	if _deadline > now:
		OS.delay_usec(_deadline - now)


## At real speed the game's own frames come first, and drawing gets the time that they leave.
func _is_time_to_draw(real: bool, now: int) -> bool:
	if real:
		return now <= _deadline or now - _drawn >= maxi(FRAME_USEC * 4, _draw_cost)
	return now - _drawn >= maxi(FRAME_USEC * 2, _draw_cost)
