class_name RiddleStone
extends Interactable
## Asks riddles in a row, and says only at the end whether all were answered well.

## The answers on offer, the same for each riddle.
@export var replies: Array[Reply] = []

## Each riddle, with the id of its answer.
@export var _riddles: Dictionary[String, String] = {}


## Whether the riddles are still to be solved.
func is_asking() -> bool:
	return not Flags.has("riddle_solved")


func _use() -> void:
	if not is_asking():
		Dialogue.say(self, ["The stone is silent."])
		return
	var all_right := true
	var opening := lines
	for riddle in _riddles:
		var reply: Reply = await Dialogue.say(self, opening + PackedStringArray([riddle]), replies)
		all_right = all_right and reply.id == _riddles[riddle]
		opening = []
	if all_right:
		Flags.raise("riddle_solved")
		Dialogue.say(self, ["Well answered. The shrine is open."])
	else:
		Dialogue.say(self, ["Not all three were right. Try again when you like."])
