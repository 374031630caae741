extends RefCounted
## Tries to move. What is on screen while the player can do that is not waiting for an answer.

const PtRig := preload("../rig.gd")


func run(rig: PtRig, _action: Dictionary) -> Dictionary:
	rig.firm = true
	var controls: Array = rig.senses.menus.on_screen()
	var line: Dictionary = rig.senses.dialogue.read()
	if rig.player == null or not await rig.walker.nudge():
		return {"result": "immobile", "detail": "no direction moves the player"}
	rig.senses.screen.refresh()
	if rig.senses.dialogue.read() == line:
		rig.senses.menus.mark_as_hud(controls)
		rig.senses.dialogue.mark_as_idle()
	return {"result": "done", "detail": "the player moves"}
