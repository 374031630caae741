extends RefCounted
## The time that the game has run, in the units that the hooks count in.
##
## A frame is a sixtieth of a game second, however many frames the engine makes. A turn is an engine
## frame on which the hooks act. Above 60 frames a second the hooks skip engine frames, and have one
## turn for each frame. Below 60 every engine frame is a turn, and more than one frame passes in it.

const PtShared := preload("shared.gd")

const FPS := 60
const ROUNDING := 0.001

## The frames that the engine makes in a game second.
static var engine_fps: int = PtShared.config.get("fps", FPS)
static var turns_per_second := mini(engine_fps, FPS)
## The engine frames since the last turn, which is 0 during a turn.
static var skipped := 0

static var _turns := 0
static var _exact_frames := 0.0
static var _physics_steps := 0
static var _pressed_on := -1
## The frame that input by the clock has come to, and the turn on which it goes on from there.
static var _counted := 0
static var _counted_on := -1


## The present frame, at 60 to a game second.
static func frame() -> int:
	return turn() * FPS / turns_per_second


static func turn() -> int:
	return maxi(_turns - 1, 0) if engine_fps > FPS else Engine.get_process_frames()


## Whether a multiple of [param frames] has come since the turn before.
static func is_due(frames: int) -> bool:
	return frame() % frames < frames_in_turn()


static func frames_in_turn() -> int:
	return maxi(frame() - (turn() - 1) * FPS / turns_per_second, 1)


## Call at the start of each engine frame, if there are more than 60 a second.
##
## Where it can, it goes by the physics steps, so that every turn has as many of them as at 60.
static func advance() -> void:
	var rate := Engine.physics_ticks_per_second
	var steps := Engine.get_physics_frames() - _physics_steps
	_physics_steps += steps
	_exact_frames += float(steps * FPS) / rate if rate % FPS == 0 else float(FPS) / engine_fps
	var is_a_turn := _exact_frames + ROUNDING >= _turns + 1
	_turns += int(is_a_turn)
	skipped = 0 if is_a_turn else skipped + 1


## Takes each event that the game is given, as a recording holds it.
static func note_input(fields: Dictionary) -> void:
	var kind: String = fields.get("kind", "")
	if not (fields.get("echo") or kind in ["InputEventMouseMotion", "InputEventScreenDrag"]):
		_pressed_on = turn()


## Counts one frame of input that goes by the clock, and returns whether it lies in the next turn.
##
## The game must see a press before its release, so each ends the turn. The next one catches up.
static func count_frame() -> bool:
	_counted = (_counted if _counted_on == turn() else frame()) + 1
	var is_later := _counted > frame() or _pressed_on == turn()
	_counted_on = turn() + int(is_later)
	return is_later
