class_name Faults
extends RefCounted
## A developer's switch that breaks the game on purpose, one way at a time.
##
## Start the game with the environment variable VALLEY_FAULT set to one of [constant NAMES].

## Every fault, with its effect.
const NAMES: Dictionary[String, String] = {
	"locked_chest": "The chest in the tool store never opens.",
	"blocked_bridge": "A cart leaves a gap narrower than the player.",
	"script_error": "Ringing the chapel bell calls a method on null.",
	"frozen_reply": "Control does not come back after replying at the windmill.",
	"unsaved_flag": "The flag met_guide is left out of saves.",
}


## Whether [param fault] is switched on.
static func is_on(fault: String) -> bool:
	assert(NAMES.has(fault), "Unknown fault: " + fault)
	return OS.get_environment("VALLEY_FAULT") == fault
