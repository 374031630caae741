extends RefCounted
## Moving platforms: watches where they go, and rides one that leads nearer to the goal.

const PtActor := preload("actor.gd")
const PtArc := preload("arc.gd")
const PtBody := preload("body.gd")
const PtFollower := preload("follower.gd")
const PtGait := preload("gait.gd")
const PtGoal := preload("goal.gd")
const PtGround := preload("ground.gd")
const PtNavigator := preload("navigator.gd")
const PtPlaces := preload("../core/places.gd")
const PtSteering := preload("steering.gd")
const PtZone := preload("zone.gd")

const SAMPLE_FRAMES := 6
## How long a platform is given to start moving, and to come round again.
const LONGEST_PAUSE := 120
const LONGEST_ROUND := 1800
## One that is shaped like a deck, unlike a door or a person, is worth a longer wait.
const LONGEST_STOP := 480
const MOST_TESTS := 3000


class PtLift:
	var node: Node
	## From its origin to the middle of its top.
	var deck: Vector3
	var half_width: float
	var half_depth: float
	var patience: int
	var track := PackedVector3Array()
	var has_left := false
	var has_returned := false


var _actor: PtActor
var _gait: PtGait
var _ground: PtGround
var _body: PtBody
var _steering: PtSteering
var _lifts: Array[PtLift] = []
var _watched := false


func _init(actor: PtActor, gait: PtGait, ground: PtGround, steering: PtSteering) -> void:
	_actor = actor
	_gait = gait
	_ground = ground
	_body = ground.body
	_steering = steering


## Whether any were seen to move.
func exist() -> bool:
	return not _lifts.is_empty()


## After a search has failed, tries a ride. Returns whether the player set out on one.
func ride(goal: PtGoal, navigator: PtNavigator, follower: PtFollower) -> bool:
	var reached := navigator.search.places
	var nearest := reached[navigator.search.closest].distance_to(goal.origin)
	if not _watched:
		await _watch(follower)
	_body.overlook(_lifts.map(func(lift: PtLift) -> Variant: return lift.node))
	for lift: PtLift in _lifts:
		var boarding := _boarding(lift, reached)
		if boarding.is_empty() or not _body.alive() or not is_instance_valid(lift.node):
			continue
		var onward := _onward(lift, goal, navigator, nearest)
		if onward.is_empty():
			continue
		var stop := PtGoal.new(_body, _body.as_target(boarding[0]), _body.radius * 0.3)
		follower.goal = stop
		var status := await follower.follow(await navigator.plan(stop))
		follower.goal = goal
		if (
			status in [PtFollower.PtStatus.ARRIVED, PtFollower.PtStatus.ENDED]
			and await _board(lift, boarding[1])
		):
			if await _stay_on(lift, onward.top):
				if onward.route.start != onward.top:
					await _walk_to(func() -> Vector3: return onward.route.start)
				await follower.follow(onward.route)
		return true
	return false


func _watch(follower: PtFollower) -> void:
	_watched = true
	for platform: Node in _body.platforms():
		var lift := PtLift.new()
		var bounds := PtZone.new(_body.view, platform).bounds
		lift.node = platform
		lift.deck = bounds.get_center() + Vector3.UP * bounds.size.y / 2.0 - _top(lift)
		lift.half_width = bounds.size.x / 2.0
		lift.half_depth = bounds.size.z / 2.0
		var narrowest := bounds.size.x
		if _body.view == PtPlaces.PtView.SPACE:
			narrowest = minf(narrowest, bounds.size.z)
		var is_deck := narrowest > _body.girth * 3.0
		lift.patience = LONGEST_STOP if is_deck else LONGEST_PAUSE
		_lifts.append(lift)
	for frame: int in range(0, LONGEST_ROUND, SAMPLE_FRAMES):
		for lift: PtLift in _lifts:
			_sample(lift)
		_lifts = _lifts.filter(func(it: PtLift) -> bool: return it.has_left or frame <= it.patience)
		if _lifts.all(func(lift: PtLift) -> bool: return lift.has_returned):
			break
		await follower.wait(SAMPLE_FRAMES)


## A round is over when the platform is back where it was, going the way it went.
func _sample(lift: PtLift) -> void:
	var top := _top(lift)
	var track := lift.track
	if not track.is_empty() and not lift.has_returned:
		var away := top.distance_to(track[0])
		if lift.has_left and away < maxf(top.distance_to(track[-1]), _body.radius * 0.2):
			lift.has_returned = (top - track[-1]).dot(track[1] - track[0]) >= 0.0
		lift.has_left = lift.has_left or away > _body.radius * 2.0
	lift.track.append(top)


func _top(lift: PtLift) -> Vector3:
	var place: Variant = PtPlaces.position_of(lift.node)
	return Vector3.INF if place == null else PtPlaces.to_space(place, _body.view) + lift.deck


## [where to wait, where the platform comes nearest to that], or [].
func _boarding(lift: PtLift, reached: PackedVector3Array) -> Array[Vector3]:
	var peak: float = _body.radius * 0.2 if _gait.arcs.is_empty() else _gait.arcs[-1].peak * 0.8
	var bounds := AABB(lift.track[0], Vector3.ZERO)
	for top: Vector3 in lift.track:
		bounds = bounds.expand(top)
	var best: Array[Vector3] = []
	var least := INF
	var near := bounds.grow(lift.half_width + peak * 4.0 + _body.radius * 4.0)
	for place: Vector3 in Array(reached).filter(near.has_point):
		if _gait.arcs.is_empty() and _is_in_shaft(lift, bounds, place):
			continue
		for top: Vector3 in lift.track:
			var across := PtPlaces.flat(top - place).length()
			var clear := across > lift.half_width + _body.girth or top.y <= place.y
			if clear and top.y - place.y < peak and top.distance_to(place) < least:
				if across < lift.half_width * 0.5 + _carry(lift, top.y - place.y):
					best = [place, top]
					least = top.distance_to(place)
	return best


## Whether the platform would come down on a player who waited here, or carry it off.
func _is_in_shaft(lift: PtLift, track: AABB, place: Vector3) -> bool:
	var off := (place - place.clamp(track.position, track.end)).abs()
	return off.x < lift.half_width + _body.girth and off.z < lift.half_depth + _body.girth


## How far the player can safely get onto something this much higher.
func _carry(lift: PtLift, rise: float) -> float:
	if _gait.arcs.is_empty():
		return maxf(lift.half_width, lift.half_depth) + _body.radius * 6.0
	return (_gait.arcs[-1].falls_to(rise) - _gait.coast) * _gait.pace * 0.85


## {top, route} for the best place to get off, if that leads nearer than the player can get now.
func _onward(lift: PtLift, goal: PtGoal, navigator: PtNavigator, nearest: float) -> Dictionary:
	var ends: Array[Vector3] = [lift.track[0], lift.track[0], lift.track[0]]
	for index: int in 3:
		var from := goal.origin if index == 0 else ends[index - 1]
		for top: Vector3 in lift.track:
			if (top.distance_to(from) < ends[index].distance_to(from)) == (index == 0):
				ends[index] = top
	var best := {}
	for top: Vector3 in ends.slice(1) + ends.slice(0, 1) if _gait.arcs.is_empty() else ends:
		for start: Vector3 in _landings(lift, top, navigator):
			var route := navigator.explore(start, goal, MOST_TESTS)
			var left := 0.0 if route.complete else route.end().distance_to(goal.origin)
			if (
				(route.complete or not route.legs.is_empty())
				and left < nearest - _body.radius * 2.0
			):
				best = {"top": top, "route": route}
				nearest = left
			if route.complete:
				return best
	return best


## Where a way on can begin: new ground beside the deck, or for a jumper the deck itself.
func _landings(lift: PtLift, top: Vector3, navigator: PtNavigator) -> Array[Vector3]:
	var found: Array[Vector3] = []
	if not _gait.arcs.is_empty():
		found.append(top)
	var reach := Vector3(lift.half_width, 0.0, lift.half_depth) + Vector3.ONE * _body.girth * 1.5
	for heading: Vector3 in navigator.search.headings.slice(0, 4):
		if _ground.has_floor(top + heading * reach, _body.radius * 0.5, _body.radius):
			var landing := _ground.standing()
			var waist := Vector3.UP * _body.height * 0.5
			if (
				not _body.ray(top + waist, landing + waist)
				and not navigator.search.is_near(landing)
			):
				found.append(landing)
	return found


func _board(lift: PtLift, berth: Vector3) -> bool:
	if _gait.arcs.is_empty():
		return await _step_on(lift, berth)
	var arc: PtArc = _gait.arcs[-1]
	var flight: int = arc.falls_to(berth.y - _body.at().y)
	var waiting_at := _body.at()
	if not await _wait_for(lift, berth, flight * 0.5, func() -> Vector3: return waiting_at):
		return false
	for frame: int in flight * 2 + 30:
		arc.work_key(_actor, _gait.actions.jump, frame)
		_steering.toward(_top(lift) if is_instance_valid(lift.node) else berth)
		await _actor.frame
		if frame > 4 and _body.is_character() and _body.node.is_on_floor():
			break
	_actor.hands.release(_gait.actions.get("jump", ""))
	return _body.at().distance_to(_top(lift)) < lift.half_width + _body.girth


## A platform that is in already may be about to leave, so the player waits for it to come in.
func _step_on(lift: PtLift, berth: Vector3) -> bool:
	var waiting_at := _body.at()
	_steering.halt()
	for _frame: int in LONGEST_ROUND:
		if _top(lift).distance_to(berth) > _body.radius * 2.0:
			break
		await _actor.frame
	if not await _wait_for(lift, berth, 4.0, func() -> Vector3: return waiting_at):
		return false
	await _walk_to(_top.bind(lift))
	return _body.at().distance_to(_top(lift)) < lift.half_width + _body.girth


func _walk_to(spot: Callable) -> void:
	var way := _body.at().distance_to(spot.call())
	for _frame: int in 30 + int(minf(way / _gait.pace * 1.5, LONGEST_STOP)):
		var left := PtPlaces.flat(spot.call() - _body.at())
		if not _body.alive() or not left.is_finite() or left.length() < _body.radius:
			break
		_steering.toward(spot.call())
		await _actor.frame


func _stay_on(lift: PtLift, until: Vector3) -> bool:
	return await _wait_for(lift, until, 0.0, _top.bind(lift))


## Keeps to a spot until the platform is [param lead] frames from a point of its track.
func _wait_for(lift: PtLift, point: Vector3, lead: float, spot: Callable) -> bool:
	var before := _top(lift)
	for _frame: int in LONGEST_ROUND:
		await _actor.frame
		var top := _top(lift)
		if not top.is_finite() or not _body.alive():
			break
		var step := top - before
		before = top
		if (top + step * lead).distance_to(point) < maxf(_body.radius * 0.5, step.length() * 2.0):
			return true
		if PtPlaces.flat(spot.call() - _body.at()).length() > _body.radius * 0.5:
			_steering.push(PtPlaces.flat(spot.call() - _body.at()))
		else:
			_steering.halt()
	return false
