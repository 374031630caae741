extends "../kit/story.gd"
## The buttons stay live while an answer is marked, and a second click then breaks the quiz.

var _asked := 0
var _is_marking := false


func _ready() -> void:
	var menu := add_menu("Quiz")
	var verdict := add_caption("")
	for answer: String in ["Red", "Blue"]:
		add_button(menu, answer, _mark.bind(verdict))


func _mark(verdict: Label) -> void:
	if _is_marking:
		verdict.get_parent().hide()
	_is_marking = true
	verdict.text = ["Well done!", "Not quite."][_asked]
	await get_tree().create_timer(2).timeout
	_is_marking = false
	_asked += 1
	if _asked == 2:
		finish()
