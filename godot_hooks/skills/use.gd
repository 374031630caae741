extends "walking_skill.gd"
## Goes to a thing and interacts with it, pressing only when the key would go to that thing.

const PtAim := preload("aim.gd")
const PtHands := preload("../input/hands.gd")
const PtPointer := preload("../stand_ins/calls/pointer.gd")

const ANSWER_FRAMES := 36
const ANSWERS := PtAspect.OPTIONS | PtAspect.NEWS | PtAspect.STORY
const LOOK_EVERY := 6
const STANDPOINTS := 6
const LONGEST_WALK_FRAMES := 1800
## Over a counter or a fence, in seconds of walking, a thing may still be in reach.
const ACROSS := 0.4
const ACROSS_CELLS := 2.1
## A second press sooner than this would be mashing: the answer to the first may be on its way.
const REPEAT_FRAMES := 45

@export var click := false
## The id of a thing or an option to drag onto the subject.
@export var drag := ""
## The frames between presses.
@export var mash: Array = []
## For how many frames the key stays down, if it is no tap.
@export var hold := 0
## Whether the order's position is a point of the window.
@export var on_screen := false

var _last_target := ""
var _last_press := 0
var _swung := false
var _stood_at: Variant


func run() -> PtOutcome:
	if on_screen and subject is Vector2:
		subject = _rig.tree.root.get_canvas_transform().affine_inverse() * subject
	# The click on a last reply may have swung a tool, which a new talk would cut short.
	await _rig.frames(_rig.senses.talked_at + REPEAT_FRAMES - _rig.now())
	if _order.target == _last_target or _swung:
		await _rig.frames(_last_press + REPEAT_FRAMES - _rig.now())
	if click or drag:
		return await _by_pointer()
	var walk := await _go_into_reach()
	var reach := maxf(_rig.walker.speed() * ACROSS, _rig.walker.size() * ACROSS_CELLS)
	var too_far: bool = not walk.is_done() and (evidence.gap == null or evidence.gap > reach)
	if too_far or not PtPlaces.is_there(subject) or _rig.player == null:
		return walk
	var focus := _rig.adapter.node("focus")
	if focus != null and not _has_focus() and not is_same(subject, _rig.player):
		evidence.focus = PtPlaces.path_of(focus)
		return _no_effect("%s had the focus from every side" % evidence.focus)
	if not mash.is_empty():
		return await _mash()
	if await _interact():
		# A lift or a cart carries the player off, and where to is its doing.
		if _rig.senses.mode(true) == "world" and _has_left(_stood_at):
			await _let_the_player_arrive()
		return PtOutcome.new()
	return _no_effect("nothing changed") if walk.is_done() else walk


func _by_pointer() -> PtOutcome:
	if not PtPlaces.is_there(subject):
		return _gone("it is no longer there")
	var aim := PtAim.new(_rig)
	if aim.spots_on(subject).is_empty() and _rig.player != null and not drag:
		await _approach({"until": func() -> bool: return not aim.spots_on(subject).is_empty()})
	var is_on_it: bool = PtPlaces.is_there(subject) and await aim.point_at(subject, attempt)
	if drag and PtPlaces.is_there(subject):
		return await _drag(aim)
	if not is_on_it:
		evidence.taken_by = aim.covered_by
		if aim.covered_by.is_empty():
			return PtOutcome.new(PtResult.UNREACHABLE, "it is not on screen")
		return PtOutcome.new(PtResult.COVERED, "%s took the click" % aim.covered_by)
	var before := _mark(ANSWERS)
	var answered := await _interact()
	await _let_the_player_arrive()
	if _rig.senses.effects.happened_since(before) or not PtPlaces.is_there(subject):
		return PtOutcome.new()
	# The click did no more than walk the player, perhaps into a table. So go there, and click again.
	var has_a_body := _rig.player is PhysicsBody2D or _rig.player is PhysicsBody3D
	if (answered or attempt > 0) and has_a_body and subject is Node:
		has_acted = false
		await _approach()
		if PtPlaces.is_there(subject) and await aim.point_at(subject):
			await _interact()
			await _let_the_player_arrive()
	var has_changed := _rig.senses.effects.happened_since(before) or not PtPlaces.is_there(subject)
	return PtOutcome.new() if has_changed else _no_effect("nothing changed")


func _drag(aim: PtAim) -> PtOutcome:
	var source: Variant = _rig.senses.menus.find(drag).get("node", _rig.senses.targets.find(drag))
	var from := aim.spots_on(source) if PtPlaces.is_there(source) else []
	var to := aim.spots_on(subject, attempt)
	if from.is_empty() or to.is_empty():
		return PtOutcome.new(PtResult.UNREACHABLE, "one of the two is not on screen")
	var before := _mark(ANSWERS)
	var lay: Variant = PtPlaces.position_of(source)
	_rig.firm = true
	has_acted = true
	await _rig.drag(from[0], to[0])
	_rig.firm = false
	var answered := await _settle(before, ANSWER_FRAMES, LOOK_EVERY)
	var has_moved: bool = PtPlaces.position_of(source) != lay
	return PtOutcome.new() if answered or has_moved else _no_effect("nothing changed")


## After a click, the game walks the player over before anything happens.
func _let_the_player_arrive() -> void:
	var place: Variant = null
	for _look: int in LONGEST_WALK_FRAMES / ANSWER_FRAMES:
		if place != null and not _has_left(place) or _rig.player == null:
			return
		place = PtPlaces.position_of(_rig.player)
		await _rig.frames(ANSWER_FRAMES)


func _has_left(place: Variant) -> bool:
	var here: Variant = PtPlaces.position_of(_rig.player)
	if here == null or typeof(here) != typeof(place):
		return typeof(here) != typeof(place)
	return here.distance_to(place) > _rig.walker.size() * 0.25


## Walks up to the subject and faces it, from one side after another until it has the focus.
func _go_into_reach() -> PtOutcome:
	if not PtPlaces.is_there(subject):
		return _gone("it is no longer there")
	# What the player carries, such as food, is used on the spot.
	if is_same(subject, _rig.player):
		return PtOutcome.new()
	var told: bool = _rig.adapter.has("focus") and subject is Node
	var extra := {"until": _has_focus} if told else {}
	var walk: PtOutcome
	for standpoint: int in STANDPOINTS if told else 1:
		walk = await _approach(extra.merged({"attempt": attempt + standpoint}))
		if not PtPlaces.is_there(subject) or _rig.player == null:
			break
		if told:
			await _rig.frames(3)
		if not _has_focus() and walk.result in [PtResult.DONE, PtResult.UNREACHABLE]:
			# Walking into a thing is how some games interact.
			has_acted = true
			await _rig.walker.face(subject)
			await _rig.frames(2)
		if _has_focus() or not walk.is_done():
			break
		if _rig.adapter.node("focus") == null and standpoint > 0:
			break
	return walk


func _interact() -> bool:
	var before := _mark(ANSWERS)
	_rig.displacement.look(_order.target)
	_stood_at = PtPlaces.position_of(_rig.player)
	for key: String in _order.keys:
		if not PtPlaces.is_there(subject):
			return true
		if PtHands.is_mouse(key) and not click and not PtPointer.is_captured():
			await PtAim.new(_rig).point_at(subject)
		_last_target = _order.target
		_last_press = _rig.now()
		_swung = key != _order.keys[0]
		await _press(key, maxi(hold, PtRig.TAP_FRAMES))
		if await _settle(before, ANSWER_FRAMES, LOOK_EVERY):
			return true
	return false


func _has_other_answer() -> bool:
	if click and _has_left(_stood_at):
		return true
	return _rig.displacement.look(_order.target)


## Hammers the key as an impatient player would, whatever the game does meanwhile.
func _mash() -> PtOutcome:
	_rig.firm = true
	evidence.mashed = _order.keys[0]
	for gap: float in mash:
		evidence.frames.append(_rig.now() + 1)
		await _rig.tap(evidence.mashed, 1)
		await _rig.frames(int(gap))
	return PtOutcome.new()


func _has_focus() -> bool:
	var focus := _rig.adapter.node("focus")
	return focus != null and is_instance_valid(subject) and PtPlaces.are_related(focus, subject)
