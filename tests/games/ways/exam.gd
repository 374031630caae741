extends "../kit/flat.gd"
## No goal and no hint: four questions of four replies each, and only a hidden count of mistakes.

const RIGHT: Dictionary[String, String] = {
	"Which bird?": "Wren", "Which tree?": "Ash", "Which fish?": "Cod", "Which ore?": "Tin"
}
const REPLIES: Dictionary[String, Array] = {
	"Which bird?": ["Owl", "Rook", "Wren", "Gull"],
	"Which tree?": ["Ash", "Elm", "Oak", "Yew"],
	"Which fish?": ["Eel", "Ray", "Dab", "Cod"],
	"Which ore?": ["Iron", "Tin", "Lead", "Gold"]
}

var mistakes := 0


func _ready() -> void:
	add_thing("Examiner", Vector2(160, 180), _examine)


func _examine() -> void:
	locks += 1
	mistakes = 0
	for question: String in RIGHT:
		var replies: Array[String] = []
		replies.assign(REPLIES[question])
		mistakes += int(await say(question, replies) != RIGHT[question])
	if mistakes == 0:
		finish()
	else:
		await say("Try again.")
	locks -= 1
