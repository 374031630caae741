extends RefCounted
## Climbs an area that is named like a ladder, in a side view, by holding up or down in it.

const PtActor := preload("actor.gd")
const PtBody := preload("body.gd")
const PtFollower := preload("follower.gd")
const PtGait := preload("gait.gd")
const PtGoal := preload("goal.gd")
const PtNavigator := preload("navigator.gd")
const PtPlaces := preload("../core/places.gd")
const PtSteering := preload("steering.gd")
const PtZone := preload("zone.gd")

const WORDS: Array[String] = ["ladder", "ladders", "rope", "vine", "vines", "climb", "climbable"]
## A climb is over after this many frames without progress.
const STALL := 15
const LONGEST_CLIMB := 1800
const STEP_OFF_FRAMES := 45

var _actor: PtActor
var _gait: PtGait
var _body: PtBody
var _steering: PtSteering
var _tried: Array[AABB] = []


func _init(actor: PtActor, gait: PtGait, body: PtBody, steering: PtSteering) -> void:
	_actor = actor
	_gait = gait
	_body = body
	_steering = steering


## After a search has failed, tries a ladder that leads to new ground. Returns whether it set out.
func climb(goal: PtGoal, navigator: PtNavigator, follower: PtFollower) -> bool:
	if _body.view != PtPlaces.PtView.SIDE or not _body.alive():
		return false
	var ways := _ways(navigator.search.places)
	ways.sort_custom(
		func(a: Dictionary, b: Dictionary) -> bool:
			return a.end.distance_to(goal.origin) < b.end.distance_to(goal.origin)
	)
	for way: Dictionary in ways:
		_tried.append(way.bounds)
		var foot := PtGoal.new(_body, _body.as_target(way.start), _body.radius * 0.4)
		var route := navigator.explore(_body.at(), foot, navigator.most_tests >> 2)
		if not route.complete:
			continue
		follower.goal = foot
		var status := await follower.follow(route)
		follower.goal = goal
		if (
			status in [PtFollower.PtStatus.ARRIVED, PtFollower.PtStatus.ENDED]
			and not follower.satisfied
		):
			await _hold_on(signf(way.end.y - way.start.y))
			await _step_off(goal)
		return true
	return false


## Each is {bounds, start, end}, for a ladder with reached ground at one end only.
func _ways(reached: PackedVector3Array) -> Array[Dictionary]:
	var ways: Array[Dictionary] = []
	for area: Node in _body.node.get_viewport().find_children("*", "Area2D", true, false):
		if not (_is_named(area) or _is_named(area.get_parent())):
			continue
		var bounds := PtZone.new(_body.view, area).bounds
		var near := bounds.grow(_body.radius * 8.0)
		var levels: Array = Array(reached).filter(near.has_point).map(
			func(place: Vector3) -> float: return place.y
		)
		if levels.is_empty() or bounds in _tried:
			continue
		var start := bounds.get_center()
		var end := start
		var rises: bool = levels.max() < bounds.end.y - _body.height
		start.y = levels.min() if rises else levels.max()
		end.y = bounds.end.y if rises else bounds.position.y
		if rises or levels.min() > bounds.position.y + _body.height:
			ways.append({"bounds": bounds, "start": start, "end": end})
	return ways


func _is_named(node: Node) -> bool:
	var names := [node.name, node.scene_file_path.get_file().get_basename()] + node.get_groups()
	var words := "_".join(names).to_snake_case().split("_")
	return Array(words).any(func(word: String) -> bool: return word in WORDS)


func _hold_on(upward: float) -> void:
	var action: String = _gait.actions.get("up" if upward > 0.0 else "down", "")
	if not _actor.hands.can(action):
		return
	_steering.halt()
	_actor.hands.hold(action)
	var best := _body.at().y * upward
	var stalled := 0
	for _frame: int in LONGEST_CLIMB:
		await _actor.frame
		var level := _body.at().y * upward
		stalled = 0 if level > best + _body.radius * 0.01 else stalled + 1
		best = maxf(best, level)
		if stalled > STALL:
			break
	_actor.hands.release(action)


## Many games keep the player hanging until it leaves the ladder sideways.
func _step_off(goal: PtGoal) -> void:
	for _frame: int in STEP_OFF_FRAMES:
		await _actor.frame
		if not _body.alive() or _body.grounded():
			break
		_steering.push(Vector3.RIGHT if goal.origin.x >= _body.at().x else Vector3.LEFT)
	_steering.halt()
