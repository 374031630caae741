extends RefCounted
## The walls that the game's script enforces, which physics queries do not show.
##
## They are found by walking into them, and measured by sliding along them in short_moves.gd.

const PtGameTime := preload("../core/game_time.gd")

## While roaming, a wall that the player can't slide along is taken to go on for this many radii.
const GUESSED_LENGTH := 12.0


class PtWall:
	## The wall's ends, on the line that the player's centre cannot cross.
	var from: Vector2
	var to: Vector2
	var frame := PtGameTime.frame()
	var is_guess := false

	func _init(start: Vector2, end: Vector2) -> void:
		from = start
		to = end


var all: Array[PtWall] = []


func add(from: Vector3, to: Vector3) -> void:
	all.append(PtWall.new(Vector2(from.x, from.z), Vector2(to.x, to.z)))


func block(from: Vector3, to: Vector3) -> bool:
	var start := Vector2(from.x, from.z)
	var end := Vector2(to.x, to.z)
	for wall: PtWall in all:
		if Geometry2D.segment_intersects_segment(start, end, wall.from, wall.to) != null:
			return true
	return false


## Forgets the walls found before a frame, since gates open. Returns whether there were any.
func forget(before: int, guesses_only := false) -> bool:
	var count := all.size()
	var stays := func(wall: PtWall) -> bool:
		return wall.frame >= before or (guesses_only and not wall.is_guess)
	all = all.filter(stays)
	return all.size() < count


## Guesses that the newest wall is long, if it was touched at only one point.
func extend_newest(radius: float) -> void:
	if not all.is_empty() and all[-1].from.distance_to(all[-1].to) < radius * 3.0:
		var spare := all[-1].from.direction_to(all[-1].to) * radius * GUESSED_LENGTH
		all.append(PtWall.new(all[-1].from - spare, all[-1].to + spare))
		all[-1].is_guess = true
