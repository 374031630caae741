extends RefCounted
## Presses a button or picks an item: by mouse, or by keys where the click cannot land.

const PtAdvance := preload("advance.gd")
const PtReply := preload("reply.gd")
const PtRig := preload("../rig.gd")

const NO_EFFECT := {"result": "no_effect", "detail": "nothing on screen changed"}
const ANSWER_FRAMES := 30
const SWING_FRAMES := 45
const SETTLE_FRAMES := 90
const MOST_MOVES := 60
const MOVES: Array[String] = ["ui_focus_next", "ui_down", "ui_right", "ui_up", "ui_left"]
## Where to try a button whose middle is covered, as fractions of its size.
const SPOTS: Array[Vector2] = [Vector2(0.5, 0.5), Vector2(0.1, 0.5), Vector2(0.9, 0.5)]


func run(rig: PtRig, action: Dictionary) -> Dictionary:
	if rig.senses.mode() == "dialogue":
		await PtAdvance.let_it_type(rig)
	var option: Dictionary = rig.senses.menus.find(action["target"])
	var node: Variant = option.get("node")
	if option.is_empty() or (option.has("node") and not is_instance_valid(node)):
		return {"result": "gone", "detail": "it is no longer on screen"}
	var before := _look(rig)
	var failure := {}
	if node == null:
		await _move_cursor(rig, option["index"])
	elif node is PopupMenu:
		await _pick_from_popup(rig, node, option["index"])
	else:
		failure = await operate(rig, node, option.get("index", -1))
	if not failure.is_empty():
		return failure
	var answered := await _answers(rig, before)
	if not answered and is_instance_valid(node):
		# A click only selects a row of some lists, and an addon may ignore replies at first.
		if node is ItemList and node.item_activated.has_connections():
			await rig.tap("ui_accept")
			answered = await _answers(rig, before)
		elif rig.senses.dialogue.addons.is_reply(node):
			await operate(rig, node)
			answered = await _answers(rig, before)
	if rig.senses.mode(true) == "world" and is_instance_valid(node) and node.get("toggle_mode"):
		# The click that takes a tool often swings it too, and a swing should not be cut short.
		await rig.frames(SWING_FRAMES)
	return {"result": "done"} if answered else NO_EFFECT


func _answers(rig: PtRig, before: Array) -> bool:
	for _waited: int in ANSWER_FRAMES:
		rig.senses.curtain.sample(rig.now())
		if _look(rig) != before or rig.senses.curtain.is_moving():
			return true
		await rig.frame
	return false


## Clicks a Control, or an item of it. Returns {} or why that could not be done.
static func operate(rig: PtRig, control: Variant, index := -1) -> Dictionary:
	await _settle(rig, control)
	var taker: Variant = null
	for spot: Vector2 in SPOTS if Input.mouse_mode != Input.MOUSE_MODE_CAPTURED else []:
		if not is_instance_valid(control):
			return {"result": "gone", "detail": "it is no longer on screen"}
		var rect := _rect_of(control, index)
		var point: Vector2 = rig.senses.screen.point_on(control, rect.position + rect.size * spot)
		rig.hands.point(point)
		await rig.frame
		taker = _under_pointer(rig, control)
		if is_instance_valid(control) and _passes_click(taker, control):
			rig.if_interrupted = {"result": "done"}
			await rig.tap("mouse:1", 1)
			return {}
	var covering: String = rig.senses.id_of(taker) if is_instance_valid(taker) else ""
	if index < 0 and await _focus(rig, control):
		if not covering.is_empty():
			var text := "%s cannot be clicked, as %s takes the click. Keys worked."
			rig.noted.emit("finding", text % [rig.senses.id_of(control), covering])
		rig.if_interrupted = {"result": "done"}
		if not (control is LineEdit and control.is_editing() or control is TextEdit):
			await rig.tap("ui_accept")
		return {}
	var detail := "%s took the click" % covering if covering else "no Control took the click"
	return {"result": "covered", "detail": detail, "evidence": {"taken_by": covering}}


static func _rect_of(control: Control, index: int) -> Rect2:
	if control is TabBar:
		return control.get_tab_rect(index)
	if control is ItemList:
		var rect: Rect2 = control.get_item_rect(index)
		return Rect2(rect.position - Vector2(0, control.get_v_scroll_bar().value), rect.size)
	return Rect2(Vector2.ZERO, control.size)


## Waits for a menu to stop sliding in, and scrolls the Control into view.
static func _settle(rig: PtRig, control: Variant) -> void:
	var last := Vector2.INF
	for _waited: int in SETTLE_FRAMES:
		if not is_instance_valid(control) or not control.is_inside_tree():
			return
		var middle: Vector2 = control.get_global_rect().get_center()
		var scroller: Node = control.get_parent()
		while scroller is Control and not scroller is ScrollContainer:
			scroller = scroller.get_parent()
		if scroller is ScrollContainer and not scroller.get_global_rect().has_point(middle):
			var away: Vector2 = middle - scroller.get_global_rect().get_center()
			var wheel := MOUSE_BUTTON_WHEEL_DOWN if away.x + away.y > 0 else MOUSE_BUTTON_WHEEL_UP
			var point: Vector2 = rig.senses.screen.point_on(scroller, scroller.size / 2)
			await rig.click(point, "mouse:%d" % wheel)
		elif middle.distance_to(last) < 0.5:
			return
		last = middle
		await rig.frame


static func _under_pointer(rig: PtRig, control: Variant) -> Control:
	if not is_instance_valid(control) or not control.is_inside_tree():
		return null
	var hovered: Control = control.get_viewport().gui_get_hovered_control()
	return hovered if hovered != null else rig.tree.root.gui_get_hovered_control()


static func _passes_click(taker: Variant, control: Control) -> bool:
	while taker is Control and taker != control:
		if taker.mouse_filter == Control.MOUSE_FILTER_STOP and not taker.is_ancestor_of(control):
			return false
		taker = taker.get_parent()
	return taker == control


## Moves the focus there by keys, as a player could only if something has it already.
static func _focus(rig: PtRig, control: Variant) -> bool:
	for move: String in MOVES:
		var visited := []
		while is_instance_valid(control) and control.is_inside_tree():
			var focused: Control = control.get_viewport().gui_get_focus_owner()
			if focused == control:
				return true
			if focused == null or visited.has(focused) or visited.size() > MOST_MOVES:
				break
			visited.append(focused)
			await rig.tap(move, 1)
	return false


func _pick_from_popup(rig: PtRig, popup: Variant, index: int) -> void:
	for _move: int in popup.item_count + 1:
		if is_instance_valid(popup) and popup.get_focused_item() != index:
			await rig.tap("ui_down", 1)
	rig.if_interrupted = {"result": "done"}
	await rig.tap("ui_accept")


func _move_cursor(rig: PtRig, index: int) -> void:
	var unanswered := _look(rig)
	rig.if_interrupted = {"result": "done"}
	if await PtReply.pick(rig, rig.senses.menus.drawn(), index):
		if await _answers(rig, unanswered):
			return
	for pair: Array in [["up", "down"], ["left", "right"]]:
		var cursor: int = rig.senses.menus.drawn().get("cursor", index)
		for _move: int in MOST_MOVES:
			if cursor == index:
				break
			var role: String = pair[int(index > cursor)]
			var moved := cursor
			for key: String in _keys_for(rig, role):
				if moved == cursor:
					await rig.tap(key)
					await rig.frames(4)
					moved = rig.senses.menus.drawn().get("cursor", index)
			if moved == cursor:
				break
			cursor = moved
	rig.if_interrupted = {"result": "done"}
	var before := _look(rig)
	for key: String in PtAdvance.keys_to_try(rig):
		await rig.tap(key)
		if await _answers(rig, before):
			return


func _keys_for(rig: PtRig, direction: String) -> Array:
	if rig.controls.has(direction):
		return [rig.controls[direction]]
	var keys := ["ui_" + direction]
	for action: String in InputMap.get_actions():
		if action.get_slice("_", action.count("_")) == direction and not action.begins_with("ui_"):
			keys.append(action)
	return keys


func _look(rig: PtRig) -> Array:
	return [rig.senses.menus.signature(), rig.senses.screen.texts(), rig.senses.screen.gauges()]
