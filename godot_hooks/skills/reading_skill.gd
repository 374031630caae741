extends "skill.gd"
## The base of the skills that let a line of dialogue finish before they press anything.

const CLICK := "mouse:1"
## Boxes ignore keys for a moment after a line or its replies appear, against double presses.
const STILL_FRAMES := 15
## Typing rests at a full stop.
const RESTING_FRAMES := 45
const LONGEST_TYPING := 600


## An earlier press skips the line in one game, and is lost in another.
func _let_it_type() -> void:
	var senses := _rig.senses
	var last := []
	var still := 0
	var grew := false
	for _waited: int in LONGEST_TYPING:
		var said := senses.dialogue.read()
		var now := [said, senses.dialogue.typed(), senses.menus.signature()]
		var coming := said.is_empty() and senses.is_talking() and not senses.menus.is_open()
		grew = grew or (not last.is_empty() and said != last[0])
		still = still + 1 if now == last and not coming else 0
		if still >= (RESTING_FRAMES if grew or now[1] != 0 else STILL_FRAMES):
			return
		last = now
		await _rig.frame
