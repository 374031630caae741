extends RefCounted
## Picks a reply that is a link or has a number, where no cursor leads to it.

const PtRig := preload("rig.gd")

const SWEEP_PIXELS := 8


## Returns whether [param menu], which is what the menus sense calls drawn, had such a way.
static func pick(rig: PtRig, menu: Dictionary, index: int) -> bool:
	if menu.has("numbered"):
		await rig.tap("key:%d" % (index + 1))
		return true
	if not menu.has("links"):
		return false
	if await _hover(rig, menu["label"], menu["links"][index], menu["options"][index]):
		await rig.tap("mouse:1", 1)
	return true


## A label does not say where its links are, so the pointer runs along the row until one lights up.
static func _hover(rig: PtRig, label: Variant, link: String, words: String) -> bool:
	var hovered := [null]
	var enter := func(meta: Variant) -> void: hovered[0] = str(meta)
	var leave := func(_meta: Variant) -> void: hovered[0] = null
	var rows: Array = range(label.get_line_count())
	rows.push_front(maxi(label.get_character_line(label.get_parsed_text().rfind(words)), 0))
	# Off the label first, or a link that is under the pointer already would not light up anew.
	rig.hands.point(rig.senses.screen.point_on(label, -Vector2.ONE))
	await rig.frame
	if not is_instance_valid(label):
		return false
	label.meta_hover_started.connect(enter)
	label.meta_hover_ended.connect(leave)
	for point: Vector2 in _sweep(label, rows):
		rig.hands.point(rig.senses.screen.point_on(label, point))
		await rig.frame
		if not is_instance_valid(label):
			return false
		if hovered[0] == link:
			break
	label.meta_hover_started.disconnect(enter)
	label.meta_hover_ended.disconnect(leave)
	return hovered[0] == link


static func _sweep(label: RichTextLabel, rows: Array) -> Array[Vector2]:
	var points: Array[Vector2] = []
	var top := label.get_theme_stylebox("normal").get_offset().y - label.get_v_scroll_bar().value
	for row: int in rows:
		var y := top + label.get_line_offset(row) + label.get_line_height(row) / 2.0
		for x: int in range(SWEEP_PIXELS / 2, int(label.size.x), SWEEP_PIXELS):
			points.append(Vector2(x, y))
	return points
