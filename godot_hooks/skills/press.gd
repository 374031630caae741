extends RefCounted
## Presses one input action, or each likely one for a role until the screen changes.

const PtRig := preload("../rig.gd")

const ANSWER_FRAMES := 20


func run(rig: PtRig, action: Dictionary) -> Dictionary:
	var role: String = action["options"].get("role", "")
	var candidates: Array = rig.senses.keys.all(role) if role else [action["target"]]
	var before: Array = rig.senses.menus.signature()
	var labels: int = rig.senses.screen.labels.hash()
	rig.if_interrupted = {"result": "done"}
	for candidate: String in candidates:
		if not rig.hands.can(candidate):
			return {"result": "gone", "detail": 'the action "%s" has no key' % candidate}
		await rig.tap(candidate)
		for _waited: int in ANSWER_FRAMES:
			var now: Array = rig.senses.menus.signature()
			if role == "cancel" and now.size() > before.size() and before.all(now.has):
				# It opened a pause menu over a screen that cannot be closed, such as "Game over".
				await rig.tap(candidate)
				return {"result": "no_effect", "detail": "it opened another screen"}
			if now != before or (role and rig.senses.screen.labels.hash() != labels):
				return {"result": "done"}
			await rig.frame
	return {"result": "no_effect" if role else "done"}
