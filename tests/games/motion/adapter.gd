extends Node
## Gives the tests the walker itself, as a skill, and reports what the game saw happen.

var _walked := 0.0
var _last: Variant = null


func _physics_process(_delta: float) -> void:
	var game := get_tree().current_scene
	if game != null and game.get("player") != null:
		var here: Variant = game.player.position
		_walked += 0.0 if _last == null else here.distance_to(_last)
		_last = here


func stage() -> String:
	var game := get_tree().current_scene
	return "won" if game != null and game.get("won") else "start"


func goals() -> Array:
	var game := get_tree().current_scene
	if game.has_node("Chest"):
		return [{"use": game.get_node("Chest")}]
	return [{"at": [game.get_node_or_null("Goal")] + game.find_children("Coin*", "", false, false)}]


func skills() -> Dictionary:
	return {"walker": self}


func run(rig: RefCounted, action: Dictionary) -> Dictionary:
	var game := get_tree().current_scene
	var given: Dictionary = action["options"]
	var target: Variant = action["subject"]
	target = target if target != null else game.get_node(given.get("node", "Goal"))
	var options := given.merged({"avoid": [game.get_node_or_null("Spikes")]})
	var result := {"result": "done", "evidence": {}}
	rig.firm = true
	_walked = 0.0
	match given["call"]:
		"go":
			result = await rig.walker.go(target, options)
		"roam":
			result = await rig.walker.roam(options)
		"face":
			await rig.walker.face(target)
		"nudge":
			result.evidence["moves"] = await rig.walker.nudge()
	await rig.frames(3)
	result.evidence.merge(rig.walker.describe())
	result.evidence.merge({"walked": _walked, "won": game.won, "hurt": game.hurt})
	for fact: String in ["sighted", "bumps"]:
		var value: Variant = game.get(fact)
		result.evidence[fact] = value.call() if value is Callable else value
	return result
