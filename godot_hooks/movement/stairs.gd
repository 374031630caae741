extends RefCounted
## Steps that lead to a goal overhead. Only trying tells whether the game's script climbs them.

const PtBody := preload("body.gd")
const PtFollower := preload("follower.gd")
const PtGait := preload("gait.gd")
const PtGoal := preload("goal.gd")
const PtGround := preload("ground.gd")
const PtNavigator := preload("navigator.gd")
const PtPlaces := preload("../core/places.gd")
const PtRoute := preload("route.gd")

## Heights of step that are tried, as parts of the body's height.
const RISES: Array[float] = [0.3, 0.21, 0.15]
const MOST_TESTS := 15000

## The step that stopped the player, as {what, obstacle, takes, best}; or {}.
var shortfall := {}

var _gait: PtGait
var _ground: PtGround
var _body: PtBody
var _tried := false


func _init(gait: PtGait, ground: PtGround) -> void:
	_gait = gait
	_ground = ground
	_body = ground.body


## After a search has failed, tries a way with steps in it. Returns whether one was climbed.
func climb(goal: PtGoal, navigator: PtNavigator, follower: PtFollower) -> bool:
	var closest := navigator.search.places[navigator.search.closest]
	if _tried or not _gait.arcs.is_empty() or goal.origin.y < closest.y + _body.height * 0.5:
		return false
	_tried = true
	var route: PtRoute = null
	var rise := 0.0
	for part: float in RISES:
		_ground.step_height = _body.height * part
		if _ground.step_height <= _gait.step_height:
			break
		var lower := navigator.explore(_body.at(), goal, MOST_TESTS)
		if not lower.complete:
			break
		route = lower
		rise = _ground.step_height
	_ground.step_height = _gait.step_height
	var step := {} if route == null else _first_step(route)
	if step.is_empty():
		return false
	var status := await follower.follow(route)
	if not _body.alive() or _body.at().y > step.top - step.takes * 0.2:
		_gait.step_height = rise
		_ground.step_height = rise
		return true
	if status != PtFollower.PtStatus.STUCK:
		return true
	step.erase("top")
	shortfall = step
	return false


## The first sudden rise in the floor under a route that is more than the body rolls over.
func _first_step(route: PtRoute) -> Dictionary:
	var rolled := _body.radius * (1.0 - cos(_body.max_slope)) if _body.round_soled else 0.0
	var best := maxf(_gait.step_height, rolled)
	var spacing := _body.radius * 0.1
	var here := route.start
	for leg: PtRoute.PtLeg in route.legs:
		if leg.kind == PtRoute.PtKind.LINK:
			here = leg.to
		while PtPlaces.flat(leg.to - here).length() > spacing:
			here += PtPlaces.flat(leg.to - here).limit_length(spacing)
			if not _ground.has_floor(here, _body.height * 0.5, _body.height):
				continue
			var takes := _body.point.y - here.y
			if takes > maxf(best, spacing * 2.0):
				return {
					"what": "ledge",
					"obstacle": PtPlaces.path_of(_body.collider),
					"takes": snappedf(takes, 0.01),
					"best": snappedf(best, 0.01),
					"top": _body.point.y,
				}
			here.y = _body.point.y
	return {}
