class_name RiddleStone
extends Interactable
## Asks a riddle. The right answer opens the shrine; too many wrong ones seal it for good.

const MAX_MISSES := 2

## The answers on offer.
@export var replies: Array[Reply] = []

@export var _answer := ""


## Whether the riddle can still be answered.
func is_asking() -> bool:
	return not Flags.has("riddle_solved") and not Flags.has("riddle_failed")


func _use() -> void:
	if not is_asking():
		Dialogue.say(self, ["The stone is silent."])
		return
	var reply: Reply = await Dialogue.say(self, lines, replies)
	if reply.id == _answer:
		Flags.raise("riddle_solved")
		Dialogue.say(self, ["Well answered. The shrine is open."])
	elif Flags.raise("riddle_misses") < MAX_MISSES:
		Dialogue.say(self, ["Wrong. You may answer once more."])
	else:
		Flags.raise("riddle_failed")
		Dialogue.say(self, ["Wrong again. The shrine is sealed for ever."])
