extends RefCounted
## Walls that physics does not show, because the game's script enforces them. They are found by
## walking into them, and measured by sliding along them; see short_moves.gd.

const PtGameTime := preload("../core/game_time.gd")

## While roaming, a wall that the player can't slide along is taken to go on for this many radii.
const GUESSED_LENGTH := 12.0


class PtFence:
	## Its ends, on the line that the player's middle can't cross.
	var from: Vector2
	var to: Vector2
	var frame := PtGameTime.frame()
	var is_guess := false

	func _init(start: Vector2, end: Vector2) -> void:
		from = start
		to = end


var all: Array[PtFence] = []


func add(from: Vector3, to: Vector3) -> void:
	all.append(PtFence.new(Vector2(from.x, from.z), Vector2(to.x, to.z)))


func block(from: Vector3, to: Vector3) -> bool:
	var start := Vector2(from.x, from.z)
	var end := Vector2(to.x, to.z)
	for fence: PtFence in all:
		if Geometry2D.segment_intersects_segment(start, end, fence.from, fence.to) != null:
			return true
	return false


## Forgets those from before a frame, since gates open. Returns whether there were any.
func forget(before: int, only_guesses := false) -> bool:
	var count := all.size()
	var stays := func(it: PtFence) -> bool: return it.frame >= before or (only_guesses and not it.is_guess)
	all = all.filter(stays)
	return all.size() < count


## Takes the newest wall to be long, if it was only seen at one point.
func extend_newest(radius: float) -> void:
	if not all.is_empty() and all[-1].from.distance_to(all[-1].to) < radius * 3.0:
		var spare := all[-1].from.direction_to(all[-1].to) * radius * GUESSED_LENGTH
		all.append(PtFence.new(all[-1].from - spare, all[-1].to + spare))
		all[-1].is_guess = true
