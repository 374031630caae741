extends RefCounted
## Walls that physics does not show, because the game's script enforces them. They are found by
## walking into them, and measured by sliding along them.

const PtActor := preload("actor.gd")
const PtBody := preload("body.gd")
const PtGait := preload("gait.gd")
const PtPlaces := preload("../core/places.gd")
const PtSteering := preload("steering.gd")

const LONGEST_SLIDE := 300
## While roaming, a wall that the player can't slide along is taken to go on for this many radii.
const GUESSED_LENGTH := 12.0


class PtFence:
	## Its ends, on the line that the player's middle can't cross.
	var from: Vector2
	var to: Vector2
	var frame := Engine.get_process_frames()
	var is_guess := false

	func _init(start: Vector3, end: Vector3) -> void:
		from = Vector2(start.x, start.z)
		to = Vector2(end.x, end.z)


var all: Array[PtFence] = []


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
	all = all.filter(
		func(it: PtFence) -> bool: return it.frame >= before or (only_guesses and not it.is_guess)
	)
	return all.size() < count


## Learns the wall that stopped the player on its way to [param wanted], sliding toward
## [param goal]. Returns whether the player moved at all.
func feel(
	actor: PtActor, gait: PtGait, steering: PtSteering, body: PtBody, wanted: Vector3, goal: Vector3
) -> bool:
	var start := body.at()
	var off := wanted - start
	var inward := off.sign() * (Vector3.RIGHT if absf(off.x) > absf(off.z) else Vector3.BACK)
	var along := inward.cross(Vector3.UP)
	along *= -1.0 if along.dot(goal - start) < 0.0 else 1.0
	var slides: bool = gait.diagonals and gait.strafes and gait.style == PtGait.PtStyle.KEYS
	var end := start
	for way: Vector3 in [along, -along] if slides and not body.is_side_on else []:
		var idle := 0
		for _frame: int in LONGEST_SLIDE:
			steering.push(inward + way)
			await actor.frame
			idle = idle + 1 if (body.at() - end).dot(way) < gait.pace * 0.1 else 0
			if idle > 3 + gait.coast or (body.at() - start).dot(inward) > gait.pace * 1.1:
				break
			end = body.at()
		if body.at().distance_to(start) > body.radius:
			break
	steering.halt()
	var depth := maxf((end - start).dot(inward), 0.0) + body.radius * 0.1
	var run := along * along.dot(end - start)
	var spare := (along if run.dot(along) >= 0.0 else -along) * body.radius
	var is_open := (body.at() - start).dot(inward) > gait.pace * 1.1
	if not is_open or run.length() > body.radius * 0.5:
		var line := start + inward * depth
		all.append(PtFence.new(line - spare, line + run + (Vector3.ZERO if is_open else spare)))
	return body.at().distance_to(start) > body.radius * 0.5


## Takes the newest wall to be long, if it was only seen at one point.
func extend_newest(radius: float) -> void:
	if not all.is_empty() and all[-1].from.distance_to(all[-1].to) < radius * 3.0:
		var ends := [all[-1].from, all[-1].to].map(PtPlaces.to_space.bind(PtPlaces.PtView.TOP_DOWN))
		var spare: Vector3 = ends[0].direction_to(ends[1]) * radius * GUESSED_LENGTH
		all.append(PtFence.new(ends[0] - spare, ends[1] + spare))
		all[-1].is_guess = true
