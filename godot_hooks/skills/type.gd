extends RefCounted
## Types into a text field, in place of what it holds, and may submit it.

const PtChoose := preload("choose.gd")
const PtRig := preload("../rig.gd")


func run(rig: PtRig, action: Dictionary) -> Dictionary:
	var field: Variant = rig.senses.menus.find(action["target"]).get("node")
	if not is_instance_valid(field):
		return {"result": "gone", "detail": "it is no longer on screen"}
	if not field.has_focus() or (field is LineEdit and not field.is_editing()):
		var failure: Dictionary = await PtChoose.operate(rig, field)
		if not failure.is_empty():
			return failure
	var text: String = action["options"].get("text", "")
	if not text.is_empty() and not field.text.is_empty():
		await rig.tap("ui_text_select_all", 1)
	for character: String in text:
		rig.hands.type(character, true)
		await rig.frame
		rig.hands.type(character, false)
	await rig.frame
	if action["options"].get("submit", false):
		rig.if_interrupted = {"result": "done"}
		await rig.tap("ui_text_submit")
		await rig.frames(10)
	elif is_instance_valid(field) and field.text.is_empty():
		return {"result": "no_effect", "detail": "the field stayed empty"}
	return {"result": "done"}
