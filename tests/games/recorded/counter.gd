extends "../kit/flat.gd"
## A clerk who asks three questions, and a stamp that is pressed in vain while he speaks.

const BETWEEN_PAGES_SECONDS := 0.25

## Drawn as the last page closes.
var ticket := 0

var _edits := OS.get_environment("EDIT").split(",")
var _answers: Array[String] = []


func _ready() -> void:
	var clerk := add_thing("Clerk", player.position + Vector2(120, 0), _talk)
	if "short reach" in _edits:
		clerk.get_child(0).shape.size /= 4
	var stamp := add_button(add_menu("Desk"), "Stamp", _stamp)
	stamp.focus_mode = Control.FOCUS_NONE
	if "new button" in _edits:
		add_button(stamp.get_parent(), "Hint", print.bind("Ask the clerk."))


func _talk() -> void:
	if locks:
		return
	locks += 1
	for question: String in ["Is this your name?", "And your street?", "And your town?"]:
		await _tell("Let me see.")
		_answers.append(await say(question, ["Yes", "No"]))
	await _tell("Now stamp it.")
	ticket = randi() % 1000
	locks -= 1


func _tell(line: String) -> void:
	for page: String in ["Well.", "One moment.", "Ah.", "So."] if "wordy" in _edits else []:
		await say(page)
		await get_tree().create_timer(BETWEEN_PAGES_SECONDS).timeout
	await say(line)
	if "wordy" in _edits:
		await say("Indeed.")


func _stamp() -> void:
	if "left paused" in _edits:
		get_tree().paused = true
		_screen.get_node("Desk").hide()
	elif not locks and _answers == ["Yes", "Yes", "Yes"]:
		add_caption("Approved").name = "Ending"
