extends "../kit/flat.gd"
## A stone asks three riddles, and tells only after the last whether all were answered right.
## EDIT changes the game.

const REPLIES: Array[String] = ["A candle", "A piano", "A fox", "A river"]

var _edits := OS.get_environment("EDIT").split(",")
var _is_awake := not "asleep" in _edits


func _ready() -> void:
	goals = [{"use": add_thing("Stone", Vector2(260, 180), _talk)}]
	add_thing("Gong", Vector2(120, 300), _wake)
	if "walled" in _edits:
		add_wall("Cliff", Rect2(400, 0, 30, 360))
		add_thing("Well", Vector2(560, 180), say.bind("It is dry."))
	if "ambush" in _edits:
		locks += 1
		while stage != "end":
			await _ask()


func _wake() -> void:
	if not _is_awake:
		_is_awake = true
		say("The stone stirs.")


func _talk() -> void:
	locks += 1
	if "slow" in _edits:
		await get_tree().create_timer(2.5).timeout
	await say("Answer me three." if _is_awake else "It snores.")
	if _is_awake:
		await _ask()
	locks -= 1


func _ask() -> void:
	var is_right := true
	var riddles := _riddles()
	for riddle: String in riddles:
		is_right = await say(riddle, REPLIES) == riddles[riddle] and is_right
		if "chatty" in _edits and riddle == riddles.keys()[0]:
			await say("Shall I go on?", ["Please do", "If you must"])
	if not is_right:
		await say("Wrong.")
	elif "only_a_coin" in _edits:
		items["coin"] = 1
	else:
		finish()


func _riddles() -> Dictionary:
	var riddles := {
		"What runs but never walks?": "A fox" if "changed" in _edits else "A river",
		"What has keys but opens no door?": "A piano",
		"What melts as it gives light?": "A candle",
	}
	if "shorter" in _edits:
		riddles.erase("What has keys but opens no door?")
	if "other" in _edits:
		return {"What is red?": "A fox", "What is hot?": "A candle", "What is loud?": "A piano"}
	return riddles
