extends RefCounted
## Finds the actions that probably move the player, by the names that games usually give them.

const DIRECTIONS: Array[String] = ["right", "left", "down", "up"]
## For each role, the words that name it, the likeliest first.
const WORDS := {
	"left": ["left", "west", "l", "esquerda", "izquierda", "gauche", "links"],
	"right": ["right", "east", "r", "direita", "derecha", "droite", "rechts"],
	"up": ["forward", "forwards", "fwd", "front", "up", "north", "u", "f", "cima", "arriba", "haut"],
	"down": ["back", "backward", "backwards", "down", "south", "d", "b", "baixo", "abajo", "bas"],
	"jump": ["jump", "hop", "pular", "pulo", "saltar", "salto", "sauter", "saut", "springen"],
	"run": ["run", "sprint", "correr", "courir"],
	"click": ["click", "moveto", "move", "walk", "go"],
	"turn_left": ["turnleft", "rotateleft", "lookleft", "cameraleft"],
	"turn_right": ["turnright", "rotateright", "lookright", "cameraright"],
}
## Words that may stand beside those without changing the meaning.
const FILLERS: Array[String] = [
	"move",
	"movement",
	"walk",
	"go",
	"strafe",
	"player",
	"character",
	"char",
	"input",
	"game",
	"key",
	"dir",
	"direction",
	"action",
	"mv",
	"p",
	"p1",
	"player1",
	"1",
	"0",
	"pc",
	"kb"
]
## Words that show a direction to be for something other than walking.
const OTHER_USES: Array[String] = [
	"ui",
	"camera",
	"cam",
	"look",
	"aim",
	"turn",
	"rotate",
	"menu",
	"scroll",
	"zoom",
	"shoot",
	"attack",
	"click",
	"mouse",
	"page",
	"pick",
	"lean",
	"tab",
	"2",
	"p2",
	"3",
	"4",
	"cursor"
]


## The sets of direction actions worth trying, in order. Each maps a direction to an action.
static func direction_sets(rig: RefCounted, is_3d: bool) -> Array[Dictionary]:
	var named := {}
	var other := {}
	for role: String in DIRECTIONS:
		var words: Array = WORDS[role].duplicate()
		if not is_3d and role in ["up", "down"]:
			words.erase(role)
			words.push_front(role)
		named[role] = rig.controls.get(role, _named(words))
		other[role] = rig.controls.get(role, _named([role]))
	var sets: Array[Dictionary] = []
	for candidate: Dictionary in [
		named,
		other,
		{"right": "ui_right", "left": "ui_left", "down": "ui_down", "up": "ui_up"},
		{"right": "key:D", "left": "key:A", "down": "key:S", "up": "key:W"},
		{"right": "key:Right", "left": "key:Left", "down": "key:Down", "up": "key:Up"},
	]:
		candidate.merge(_given(rig), true)
		if candidate.values().any(rig.hands.can) and not candidate in sets:
			sets.append(candidate)
	return sets


## The action for a role such as "jump", or "".
static func for_role(rig: RefCounted, role: String) -> String:
	var action: String = rig.controls.get(role, _named(WORDS[role], role in ["jump", "run"]))
	return action if rig.hands.can(action) else ""


static func _given(rig: RefCounted) -> Dictionary:
	var given := {}
	for role: String in DIRECTIONS:
		if rig.controls.has(role):
			given[role] = rig.controls[role]
	return given


static func _named(words: Array, loosely := true) -> String:
	var best := ""
	var best_rank := 1000
	for action: StringName in InputMap.get_actions():
		var parts := Array(String(action).to_snake_case().replace("-", "_").split("_", false))
		var core := parts.filter(func(part: String) -> bool: return not part in FILLERS)
		var rank := words.find("".join(core if not core.is_empty() else parts))
		var elsewhere := parts.any(func(part: String) -> bool: return part in OTHER_USES)
		if rank < 0 and loosely and not elsewhere:
			for word: String in core:
				rank = maxi(rank, 100 if word.length() > 1 and word in words else -1)
		if rank >= 0 and rank < best_rank and not InputMap.action_get_events(action).is_empty():
			best = action
			best_rank = rank
	return best
