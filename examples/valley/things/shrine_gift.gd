extends Pickup
## What the shrine holds. It cannot be reached through the shut door.


func can_interact() -> bool:
	return Flags.has("riddle_solved") and super()
