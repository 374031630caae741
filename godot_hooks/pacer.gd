extends RefCounted
## Holds the game to real speed when asked, and draws for a watcher as often as the machine manages.

const FRAME_USEC := 16667
## Further behind than this, the pace starts afresh rather than rushing to catch up.
const SLACK_USEC := 250_000

var real_time := false
var watched := false

var _deadline := 0
var _next_draw := 0


func end_frame(real_for_now: bool) -> void:
	var real := real_time or real_for_now
	if not (real or watched):
		return
	var now := Time.get_ticks_usec()
	if watched and now >= _next_draw:
		RenderingServer.force_draw()
		var cost := Time.get_ticks_usec() - now
		_next_draw = now + (cost * 5 / 4 if real else maxi(FRAME_USEC * 2, cost * 2))
		now += cost
	if real:
		_deadline = maxi(_deadline + FRAME_USEC, now - SLACK_USEC)
		if _deadline > now:
			OS.delay_usec(_deadline - now)
		elif now - _deadline >= SLACK_USEC:
			_deadline = now
