extends RefCounted
## What skills need of Python's beliefs about the game. It matches Guidance in core/skills.py.

## The sets of keys that may move the player, the likeliest first. Each maps a direction to a key.
var directions: Array = []
## The keys that may jump, run, click, turn_left and turn_right.
var moves: Dictionary = {}
## The name and the script of each kind of node that a recording shows to be the player.
var players: Array = []
## The ids of the objects that a walk avoids.
var exits: Array = []
var hazards: Array = []
## Whether a walkthrough is being followed, so that the bot need not search for objects.
var knows_the_way := false


## Returns the likeliest key for a move, or "".
func key_for(move: String) -> String:
	var keys: Array = moves.get(move, [])
	return "" if keys.is_empty() else keys[0]
