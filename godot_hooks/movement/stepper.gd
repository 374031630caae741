extends "board.gd"
## Takes the player of a grid game to places, a cell at a time. There is one for each area.

const PtResults := preload("results.gd")

const MOST_BUMPS := 60
const MOST_STEPS := 2000
## How long the game may take to accept a key again after a bump.
const RECOVERY := 24


## [param options] are those of the walker's go().
func travel(goal: PtGoal, options: Dictionary) -> Dictionary:
	var until: Callable = options.get("until", Callable())
	var attempt: int = options.get("attempt", 0)
	var began: int = _actor.now()
	var bumps := 0
	var cells: Array[Vector2i] = []
	var aimed_at := Vector2i.MAX
	for _step: int in MOST_STEPS:
		if until.is_valid() and until.call():
			return PtResults.done()
		if not _body.alive() or not goal.exists():
			var taken := _body.alive() and (_here() - aimed_at).length() <= 1.0
			return PtResults.done("The target vanished on contact.") if taken else PtResults.gone()
		goal.measure()
		var target := _cell_of(goal.aim(_body.at()))
		if target != aimed_at or cells.size() < 2 or cells[0] != _here():
			aimed_at = target
			cells = _plan(goal, target, attempt)
			if cells.is_empty() and _forget(began):
				cells = _plan(goal, target, attempt)
		if cells.size() == 1:
			return PtResults.done()
		if cells.is_empty() or bumps >= MOST_BUMPS:
			break
		if await _step(cells[1] - cells[0]):
			cells.pop_front()
			continue
		bumps += 1
		if _walked.has(cells[1]) and not await nudge():
			_forget(_actor.now() + 1)
			return PtResults.immobile()
		cells.clear()
	if bumps > 0 and _closest == _here() and not await nudge():
		return PtResults.immobile()
	var evidence := _evidence(goal)
	if not goal.can_be_entered():
		await _stand_across(aimed_at, attempt)
	return PtResults.unreachable(evidence)


## The index of the goal that is the fewest steps away, or -1.
func first_reached(goals: Array[PtGoal]) -> int:
	var cells := goals.map(func(it: PtGoal) -> Vector2i: return _cell_of(it.aim(_body.at())))
	var steps := func(cell: Vector2i) -> Array: return cells.map(_steps_between.bind(cell))
	var left := func(cell: Vector2i) -> float: return maxi(steps.call(cell).min() - 1, 0)
	var way := _search(left, cells[0])
	if way.is_empty():
		return -1
	var last: Array = steps.call(way[-1])
	return last.find(last.min())


func roam() -> Dictionary:
	var began: int = _actor.now()
	var entered := _walked.size()
	for _try: int in MOST_BUMPS:
		var cells := _search(_unexplored, _here())
		if cells.is_empty() and _forget(began - 3600):
			continue
		if cells.is_empty():
			return PtResults.all_visited()
		await _follow(cells)
		if _walked.size() >= entered + 3 or not _body.alive():
			break
	return PtResults.done("Walked to new ground.", {"covered": _walked.size()})


## Steps or bumps toward a goal.
func face(goal: PtGoal) -> void:
	var offset := _cell_of(goal.aim(_body.at())) - _here()
	if offset != Vector2i.ZERO:
		await _press(_toward(offset))


## One frame of walking toward a place.
func steer(place: Vector3) -> void:
	var wanted := _toward(_cell_of(place) - _here())
	for role: String in STEPS:
		if STEPS[role] == wanted and _actor.now() % 8 != 0:
			_actor.hands.hold(_gait.actions[role])
		else:
			_actor.hands.release(_gait.actions[role])


## Steps out and back, by a cell known to be free if there is one.
func nudge() -> bool:
	var from := _here()
	for known: bool in [true, false]:
		for offset: Vector2i in STEPS.values():
			if _walked.has(from + offset) == known and await _press(offset):
				await _press(-offset)
				return true
	return false


func passable() -> Array:
	var is_free := func(role: String) -> bool: return _cost(_here(), _here() + STEPS[role]) < 20.0
	return STEPS.keys().filter(is_free)


## Takes one step, and remembers what came of it.
func _step(offset: Vector2i) -> bool:
	var from := _here()
	var kind := _kind_of(from + offset)
	_unfinished = [from, from + offset]
	var moved := await _press(offset)
	if not moved:
		await _actor.frames(RECOVERY if _gait.press_frames < RECOVERY else 1)
		moved = await _press(offset)
	_unfinished.clear()
	if moved:
		_note_entered(from + offset, kind)
	else:
		_note_bump(from + offset)
	return moved


func _press(offset: Vector2i) -> bool:
	return await _tap(offset) or (_gait.turns_first and await _tap(offset))


func _tap(offset: Vector2i) -> bool:
	var action: String = _gait.actions[STEPS.find_key(offset)]
	var start := _body.at()
	var tiny := _gait.cell * 0.001
	var held := 0
	_actor.hands.hold(action)
	while held < _gait.press_frames and _body.at().distance_to(start) < tiny:
		await _actor.frame
		held += 1
	_actor.hands.release(action)
	for frame: int in _gait.step_frames * 3 + 10:
		var before := _body.at()
		await _actor.frame
		var gone := PtPlaces.flat(_body.at() - start).length()
		if gone < tiny and held + frame > _gait.step_frames + 4:
			break
		if absf(gone - _gait.cell) < tiny or (gone > _gait.cell * 0.9 and before == _body.at()):
			break
	return _body.at().distance_to(start) > _gait.cell * 0.5


func _toward(offset: Vector2i) -> Vector2i:
	return offset.sign() * (Vector2i.RIGHT if absi(offset.x) >= absi(offset.y) else Vector2i.DOWN)


func _plan(goal: PtGoal, target: Vector2i, attempt: int) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	if attempt > 0:
		var side: Vector2i = STEPS.values()[(attempt - 1) % 4]
		cells = _find(target + side, 0)
	var reach := int(goal.within / _gait.cell + 0.01)
	if cells.is_empty() and (goal.within > 0.0 or goal.can_be_entered()):
		cells = _find(target, reach)
		if cells.is_empty() and _cost(_closest, target) < INF:
			return cells
	return cells if not cells.is_empty() else _find(target, 1)


func _find(target: Vector2i, reach: int) -> Array[Vector2i]:
	var left := func(cell: Vector2i) -> float: return maxi(_steps_between(cell, target) - reach, 0)
	return _search(left, target)


func _steps_between(one: Vector2i, other: Vector2i) -> int:
	return absi(one.x - other.x) + absi(one.y - other.y)


## A shopkeeper is spoken to over a counter, from two cells away. Each attempt takes another side.
func _stand_across(target: Vector2i, attempt: int) -> void:
	var ways: Array[Array] = []
	for side: Vector2i in STEPS.values():
		var way := _find(target + side * 2, 0)
		if not way.is_empty():
			ways.append(way)
	if not ways.is_empty():
		await _follow(ways[attempt % ways.size()])


func _follow(cells: Array) -> void:
	for index: int in cells.size() - 1:
		if not await _step(cells[index + 1] - cells[index]):
			break


func _unexplored(cell: Vector2i) -> float:
	return 1.0 if _walked.has(cell) else 0.0


func _evidence(goal: PtGoal) -> Dictionary:
	var evidence := _closest_approach(_place_of(_closest), goal)
	evidence["blockers"] = []
	var cells := _colliders.keys()
	cells.sort_custom(
		func(a: Vector2i, b: Vector2i) -> bool:
			return a.distance_squared_to(_closest) < b.distance_squared_to(_closest)
	)
	for cell: Vector2i in cells:
		var path := PtPlaces.path_of(_colliders[cell])
		if evidence.blockers.size() < 6 and not path in evidence.blockers:
			evidence.blockers.append(path)
			evidence.merge({"blocker": path})
	return evidence
