extends "../kit/adapter.gd"


func game_overs() -> Array:
	return ["in_the_cells"]
