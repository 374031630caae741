extends RefCounted
## Pages past a line of dialogue, a title card or a "press any key", by whichever key does that.

const PtRig := preload("../rig.gd")

const ANSWER_FRAMES := 20
const STILL_FRAMES := 6
const LONGEST_TYPING := 600


func run(rig: PtRig, action: Dictionary) -> Dictionary:
	var menu: Array = rig.senses.menus.signature()
	await _let_it_type(rig)
	if rig.senses.menus.signature() != menu:
		return {"result": "interrupted", "detail": "replies appeared"}
	var before := _look(rig)
	var labels: Dictionary = {}
	for label: Node in rig.senses.screen.labels:
		labels[label] = rig.senses.screen.text_of(label)
	var keys: Array = rig.senses.keys.all("advance") + ["mouse:1"]
	for key: String in keys:
		rig.if_interrupted = {"result": "done"}
		if key == "mouse:1":
			rig.hands.point(_spot(rig))
		await rig.tap(key)
		for _waited: int in ANSWER_FRAMES:
			if _look(rig) != before:
				_learn(rig, key, labels, action["options"].get("learn", false))
				return {"result": "done"}
			await rig.frame
	return {"result": "no_effect", "detail": "no key changed it", "evidence": {"keys": keys}}


## A press during the typing skips it in one game and is lost in another.
func _let_it_type(rig: PtRig) -> void:
	var last := []
	var still := 0
	for _waited: int in LONGEST_TYPING:
		var now := [rig.senses.dialogue.typed(), rig.senses.dialogue.read()]
		still = still + 1 if now == last else 0
		if still >= (STILL_FRAMES if now[0] == 0 else STILL_FRAMES * 5):
			return
		last = now
		await rig.frame


func _learn(rig: PtRig, key: String, labels: Dictionary, unknown_box: bool) -> void:
	if rig.senses.mode() == "dialogue":
		rig.senses.keys.prove("advance", key)
	for label: Variant in labels if unknown_box else {}:
		if is_instance_valid(label) and label.is_visible_in_tree():
			var text: String = rig.senses.screen.text_of(label)
			if text != labels[label] and " " in text and " " in labels[label]:
				rig.senses.dialogue.learn(label)


func _spot(rig: PtRig) -> Vector2:
	var line: Control = rig.senses.dialogue.line()
	if line == null:
		return rig.tree.root.get_visible_rect().get_center()
	return rig.senses.screen.point_on(line, line.size / 2)


func _look(rig: PtRig) -> Array:
	var line: Dictionary = rig.senses.dialogue.read()
	var news: Array = rig.senses.screen.heard().duplicate() if line.is_empty() else []
	return [line, news, rig.senses.menus.signature(), rig.senses.screen.labels.hash()]
