extends RefCounted
## Goes to a thing and interacts with it, pressing only when the key would go to that thing.

const PtGoto := preload("goto.gd")
const PtPlaces := preload("../motion/places.gd")
const PtRig := preload("../rig.gd")

const ANSWER_FRAMES := 36
const LOOK_EVERY := 6
const CLICKS: Array[String] = ["mouse:1", "mouse:2"]
const STANDPOINTS := 6
const LONG_PRESS_FRAMES := 150
## Over a counter or a fence, in seconds of walking, a thing may still be in reach.
const ACROSS := 0.4
const ACROSS_CELLS := 2.1
## A second press sooner than this would be mashing: the answer to the first may be on its way.
const REPEAT_FRAMES := 45

var _last_target := ""
var _last_press := 0
var _struck := false


func run(rig: PtRig, action: Dictionary) -> Dictionary:
	var target: Variant = action["subject"]
	var attempt := int(action["options"].get("attempt", 0))
	# The click on a last reply may have swung a tool, which a new talk would cut short.
	await rig.frames(rig.senses.dialogue.open_at + REPEAT_FRAMES - rig.now())
	if action["target"] == _last_target or _struck:
		await rig.frames(_last_press + REPEAT_FRAMES - rig.now())
	var bodiless: bool = action["options"].has("click")
	var walk := {"result": "done"} if bodiless else await _take_a_stand(rig, action, attempt)
	var gap: float = walk.get("evidence", {}).get("gap", INF)
	var reach := maxf(rig.walker.speed() * ACROSS, rig.walker.size() * ACROSS_CELLS)
	var too_far: bool = walk["result"] != "done" and gap > reach
	if too_far or not PtGoto.is_there(target) or (rig.player == null and not bodiless):
		return walk
	var focus: Node = rig.adapter.node("focus")
	if focus != null and not _has_focus(rig, target) and not is_same(target, rig.player):
		var rival: String = rig.senses.id_of(focus)
		var detail := "%s had the focus from every side" % rival
		return {"result": "no_effect", "detail": detail, "evidence": {"focus": rival}}
	rig.if_interrupted = {"result": "done"}
	if action["options"].has("mash"):
		return await _mash(rig, action)
	if await _interact(rig, action, attempt):
		return {"result": "done"}
	return walk if walk["result"] != "done" else {"result": "no_effect", "detail": "nothing changed"}


func _take_a_stand(rig: PtRig, action: Dictionary, attempt: int) -> Dictionary:
	var target: Variant = action["subject"]
	if not PtGoto.is_there(target):
		return {"result": "gone", "detail": "it is no longer there"}
	# What the player carries, such as food, is used on the spot.
	if is_same(target, rig.player):
		return {"result": "done"}
	var told: bool = rig.adapter.has("focus") and target is Node
	var extra := {"until": func() -> bool: return _has_focus(rig, target)} if told else {}
	var walk := {}
	for standpoint: int in STANDPOINTS if told else 1:
		walk = await PtGoto.approach(rig, action, extra.merged({"attempt": attempt + standpoint}))
		if not PtGoto.is_there(target) or rig.player == null:
			break
		if told:
			await rig.frames(3)
		if not _has_focus(rig, target) and walk["result"] in ["done", "unreachable"]:
			# Walking into a thing is how some games interact.
			rig.if_interrupted = {"result": "done"}
			await rig.walker.face(target)
			await rig.frames(2)
		if _has_focus(rig, target) or walk["result"] != "done":
			break
		if rig.adapter.node("focus") == null and standpoint > 0:
			break
	return walk


func _interact(rig: PtRig, action: Dictionary, attempt: int) -> bool:
	var target: Variant = action["subject"]
	var state: Dictionary = rig.senses.variables.read(target)
	var look := _look(rig, target)
	rig.senses.leaps.look()
	for key: String in _keys(rig, action, attempt):
		if not PtGoto.is_there(target):
			return true
		if _is_mouse(key):
			_aim(rig, target)
			await rig.frame
		_last_target = action["target"]
		_last_press = rig.now()
		_struck = key in rig.senses.keys.named("attack")
		await rig.tap(key, LONG_PRESS_FRAMES if attempt == 2 else PtRig.TAP_FRAMES)
		for waited: int in ANSWER_FRAMES / LOOK_EVERY:
			if _look(rig, target) != look or _changed(rig, state, target) or rig.senses.leaps.look():
				return true
			await rig.frames(LOOK_EVERY)
	return false


func _keys(rig: PtRig, action: Dictionary, attempt: int) -> Array:
	var given: String = action["options"].get("action", "")
	if not given.is_empty():
		return [given]
	if action["options"].has("strike"):
		return rig.senses.keys.likely("attack").slice(0, 1)
	if action["options"].has("click"):
		return CLICKS
	# The third attempt holds the key down, which would take too long with every key there is.
	if attempt in [0, 2]:
		return rig.senses.keys.likely("interact")
	var keys: RefCounted = rig.senses.keys
	return keys.all("interact") + CLICKS + keys.named("attack").slice(0, 1) + keys.upward()


## Hammers the key as an impatient player would, whatever the game does meanwhile.
func _mash(rig: PtRig, action: Dictionary) -> Dictionary:
	rig.firm = true
	var key: String = _keys(rig, action, 0)[0]
	var frames: Array[int] = []
	for gap: float in action["options"]["mash"]:
		frames.append(rig.now() + 1)
		await rig.tap(key, 1)
		await rig.frames(int(gap))
	return {"result": "done", "evidence": {"mashed": key, "frames": frames}}


func _has_focus(rig: PtRig, target: Variant) -> bool:
	var focus: Node = rig.adapter.node("focus")
	if focus == null or not is_instance_valid(target):
		return false
	return focus == target or focus.is_ancestor_of(target) or target.is_ancestor_of(focus)


func _is_mouse(key: String) -> bool:
	if not InputMap.has_action(key):
		return key.begins_with("mouse:")
	return InputMap.action_get_events(key).any(
		func(event: InputEvent) -> bool: return event is InputEventMouseButton
	)


func _aim(rig: PtRig, target: Variant) -> void:
	if Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		return
	var place: Variant = PtPlaces.position_of(target)
	var viewport: Viewport = (target if target is Node else rig.tree.root).get_viewport()
	var camera := viewport.get_camera_3d()
	if place is Vector2:
		rig.hands.point(viewport.get_canvas_transform() * place, true)
	elif camera != null and not camera.is_position_behind(place):
		rig.hands.point(camera.unproject_position(place), true)


func _changed(rig: PtRig, state: Dictionary, target: Variant) -> bool:
	return not rig.senses.variables.changes(state, target).is_empty()


func _look(rig: PtRig, target: Variant) -> Array:
	var there := PtGoto.is_there(target)
	var shown: bool = there and (not target is Node or target.is_visible_in_tree())
	var items: Dictionary = rig.adapter.amounts("items")
	return [shown, items, rig.senses.screen.heard().duplicate(), rig.senses.menus.signature()]
