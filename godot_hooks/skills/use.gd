extends "walking_skill.gd"
## Goes to a thing and interacts with it, pressing only when the key would go to that thing.

const PtHands := preload("../input/hands.gd")

const ANSWER_FRAMES := 36
const LOOK_EVERY := 6
const STANDPOINTS := 6
const LONG_PRESS_FRAMES := 150
## Over a counter or a fence, in seconds of walking, a thing may still be in reach.
const ACROSS := 0.4
const ACROSS_CELLS := 2.1
## A second press sooner than this would be mashing: the answer to the first may be on its way.
const REPEAT_FRAMES := 45

@export var click := false
@export var strike := false
## The frames between presses.
@export var mash: Array = []

var _last_target := ""
var _last_press := 0
var _swung := false


func run() -> PtOutcome:
	# The click on a last reply may have swung a tool, which a new talk would cut short.
	await _rig.frames(_rig.senses.talked_at + REPEAT_FRAMES - _rig.now())
	if _order.target == _last_target or _swung:
		await _rig.frames(_last_press + REPEAT_FRAMES - _rig.now())
	var walk := PtOutcome.new() if click else await _take_a_stand()
	var reach := maxf(_rig.walker.speed() * ACROSS, _rig.walker.size() * ACROSS_CELLS)
	var too_far: bool = not walk.is_done() and (evidence.gap == null or evidence.gap > reach)
	if too_far or not PtPlaces.is_there(subject) or (_rig.player == null and not click):
		return walk
	var focus := _rig.adapter.node("focus")
	if focus != null and not _has_focus() and not is_same(subject, _rig.player):
		evidence.focus = PtPlaces.path_of(focus)
		return _no_effect("%s had the focus from every side" % evidence.focus)
	if not mash.is_empty():
		return await _mash()
	if await _interact():
		return PtOutcome.new()
	return _no_effect("nothing changed") if walk.is_done() else walk


func _take_a_stand() -> PtOutcome:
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
	var before := _mark(PtAspect.OPTIONS | PtAspect.NEWS | PtAspect.STORY)
	_rig.displacement.look(_order.target)
	for key: String in _order.keys:
		if not PtPlaces.is_there(subject):
			return true
		if PtHands.is_mouse(key):
			_aim()
			await _rig.frame
		_last_target = _order.target
		_last_press = _rig.now()
		_swung = strike or key != _order.keys[0]
		await _press(key, LONG_PRESS_FRAMES if key in _order.held else PtRig.TAP_FRAMES)
		if await _settle(before, ANSWER_FRAMES, LOOK_EVERY):
			return true
	return false


func _has_other_answer() -> bool:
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


func _aim() -> void:
	if Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		return
	var place: Variant = PtPlaces.position_of(subject)
	var viewport: Viewport = (subject if subject is Node else _rig.tree.root).get_viewport()
	var camera := viewport.get_camera_3d()
	if place is Vector2:
		_rig.hands.point(viewport.get_canvas_transform() * place, true)
	elif camera != null and not camera.is_position_behind(place):
		_rig.hands.point(camera.unproject_position(place), true)
