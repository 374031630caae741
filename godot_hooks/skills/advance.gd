extends RefCounted
## Pages past a line of dialogue, a title card or a "press any key", by whichever key does that.

const PtRig := preload("../rig.gd")

const CLICK := "mouse:1"
const ANSWER_FRAMES := 20
## Boxes ignore keys for a moment after a line or its replies appear, against double presses.
const STILL_FRAMES := 15
## Typing rests at a full stop.
const RESTING_FRAMES := 45
const LONGEST_TYPING := 600
const HELD_FRAMES := 200
const MOST_REPEATS := 2

var _repeats := 0
## Keys after which the same line was on screen. They may only have started the talk again.
var _doubted: Array[String] = []


func run(rig: PtRig, _action: Dictionary) -> Dictionary:
	var dialogue: RefCounted = rig.senses.dialogue
	var seen := [dialogue.read(), rig.senses.menus.signature()]
	var focus := rig.tree.root.gui_get_focus_owner()
	await let_it_type(rig)
	if rig.senses.menus.signature() != seen[1] and rig.senses.menus.is_open():
		return {"result": "interrupted", "detail": "replies appeared"}
	if dialogue.read() != seen[0]:
		return {"result": "interrupted", "detail": "more of the text appeared"}
	var before := _look(rig)
	var texts := _texts(rig)
	var keys := keys_to_try(rig).filter(func(key: String) -> bool: return key not in _doubted)
	keys += _doubted
	var asked: Dictionary = rig.senses.keys.asked_for() if seen[0].is_empty() else {}
	keys = asked.keys() + keys
	for key: String in keys:
		var focused := rig.tree.root.gui_get_focus_owner()
		if focused is BaseButton and not is_same(focused, focus):
			return {"result": "interrupted", "detail": "a button took the focus"}
		rig.if_interrupted = {"result": "done"}
		if key == CLICK:
			rig.hands.point(_spot(rig))
		await rig.tap(key, HELD_FRAMES if asked.get(key, false) else PtRig.TAP_FRAMES)
		for _waited: int in ANSWER_FRAMES:
			if _look(rig) != before:
				_learn(rig, key, seen[0], texts)
				return {"result": "done"}
			await rig.frame
	dialogue.mark_as_unpaged()
	return {"result": "no_effect", "detail": "no key changed it", "evidence": {"keys": keys}}


## Waits until the line is out. An earlier press skips it in one game, and is lost in another.
static func let_it_type(rig: PtRig) -> void:
	var dialogue: RefCounted = rig.senses.dialogue
	var last := []
	var still := 0
	var grew := false
	for _waited: int in LONGEST_TYPING:
		var said: Dictionary = dialogue.read()
		var now := [said, dialogue.typed(), rig.senses.menus.signature()]
		var coming: bool = said.is_empty() and dialogue.is_open() and not rig.senses.menus.is_open()
		grew = grew or (not last.is_empty() and said != last[0])
		still = still + 1 if now == last and not coming else 0
		if still >= (RESTING_FRAMES if grew or now[1] != 0 else STILL_FRAMES):
			return
		last = now
		await rig.frame


## The likeliest first. The interact key may start the talk again, so it follows the accept key.
static func keys_to_try(rig: PtRig) -> Array[String]:
	var dialogue: RefCounted = rig.senses.dialogue
	var usual: Array[String] = rig.senses.keys.all("advance")
	var likely: Array[String] = []
	if not rig.controls.has("advance"):
		likely.append(dialogue.addons.key_for(dialogue.line()))
		if not dialogue.is_key_proven and not rig.tree.root.gui_get_focus_owner() is BaseButton:
			likely += rig.senses.keys.named("advance")
			likely.append("ui_accept")
	var keys: Array[String] = []
	for key: String in likely + usual + [CLICK]:
		if rig.hands.can(key) and not keys.has(key):
			keys.append(key)
	return keys


func _learn(rig: PtRig, key: String, said: Dictionary, texts: Dictionary) -> void:
	var dialogue: RefCounted = rig.senses.dialogue
	rig.senses.screen.refresh()
	var now := _texts(rig)
	if not said.is_empty() and dialogue.read() == said:
		_repeats += 1
		if _repeats >= MOST_REPEATS and not dialogue.addons.is_talking():
			_doubted.erase(key)
			_doubted.append(key)
		return
	_repeats = 0
	_doubted.clear()
	var label: Node = dialogue.line()
	for node: Variant in texts:
		var paged: bool = now.get(node, texts[node]) != texts[node]
		if paged and (node == label or (said.is_empty() and dialogue.is_prose(texts[node]))):
			dialogue.learn(node)
	if rig.senses.mode() == "dialogue" or dialogue.line() != null:
		dialogue.is_key_proven = true
		rig.senses.keys.prove("advance", key)


func _texts(rig: PtRig) -> Dictionary:
	var screen: RefCounted = rig.senses.screen
	var texts := {}
	for label: Node in screen.labels:
		texts[label] = screen.text_of(label)
	return texts


func _spot(rig: PtRig) -> Vector2:
	var line: Control = rig.senses.dialogue.line()
	if line == null:
		return rig.tree.root.get_visible_rect().get_center()
	return rig.senses.screen.point_on(line, line.size / 2)


func _look(rig: PtRig) -> Array:
	var dialogue: RefCounted = rig.senses.dialogue
	var news: Array = rig.senses.screen.heard().duplicate()
	var said: Dictionary = dialogue.read()
	if said.is_empty():
		# News leaves out digits, in which two sentences may be all that differ.
		var sentences: Array = rig.senses.screen.texts().filter(
			func(text: String) -> bool: return text.right(1) in ".!?…。" and dialogue.is_prose(text)
		)
		return [news, sentences, rig.senses.menus.signature(), rig.senses.screen.labels.hash()]
	return [said, dialogue.typed(), dialogue.addons.steps, rig.senses.menus.signature()]
