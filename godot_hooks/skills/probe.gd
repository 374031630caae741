extends "skill.gd"
## Tries to move. What is on screen while the player can do that is not waiting for an answer.


func run() -> PtOutcome:
	_rig.firm = true
	var senses := _rig.senses
	var controls := senses.menus.on_screen()
	var line := _mark(PtAspect.LINE)
	if _rig.player == null or not await _rig.walker.nudge():
		return PtOutcome.new(PtResult.IMMOBILE, "no direction moves the player")
	if not senses.effects.happened_since(line):
		var hud := senses.menus.mark_as_hud(controls)
		if not hud.is_empty():
			var text := "These stay on screen while the player walks, so they are no menu: %s"
			_rig.notes.tell("inferred", text % ", ".join(hud))
		senses.dialogue.mark_as_idle()
	return PtOutcome.new(PtResult.DONE, "the player moves")
