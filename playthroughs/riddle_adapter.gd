extends "adapter.gd"
## The same game, for a test of its optional riddle. It says where the stone is, not what to answer.


func stage() -> String:
	return "riddle_solved" if Flags.has("riddle_solved") else super()


func goals() -> Array:
	var things := get_tree().get_nodes_in_group(Interactable.INTERACTABLES)
	var stones := things.filter(func(thing: Node) -> bool: return thing is RiddleStone)
	return [{"use": stones, "label": "Answer the stone's riddles"}]
