extends "adapter.gd"
## Makes the optional riddle the goal. It says where the stone is, and not what to answer.


func stage() -> String:
	if Flags.has("riddle_solved"):
		return "riddle_solved"
	return "riddle" if Game.player else super()


func stages() -> Array:
	return ["language", "title", "riddle", "riddle_solved"]


func goals() -> Array:
	var stones := get_tree().get_nodes_in_group(Interactable.INTERACTABLES).filter(
		func(thing: Node) -> bool: return thing is RiddleStone and thing.is_asking()
	)
	return stones.map(func(stone: Node) -> Dictionary: return {"use": stone})
