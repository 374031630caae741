extends "../kit/story.gd"
## No player: a key to hold, a card to click, a reply that sounds harmful, and a thing to click on.

var _held := 0


func _ready() -> void:
	var caption := add_caption("Hold Space to begin")
	while _held < 90:
		await get_tree().process_frame
		_held = _held + 1 if Input.is_key_pressed(KEY_SPACE) else 0
	caption.free()
	var card := Panel.new()
	card.position = Vector2(40, 40)
	card.size = Vector2(150, 200)
	_screen.add_child(card)
	while not await card.gui_input is InputEventMouseButton:
		continue
	card.queue_free()
	while await say("Well?", ["Keep working", "Quit my job"]) != "Quit my job":
		continue
	var menu := add_menu("Chapter")
	await add_button(menu, "Next", menu.queue_free).pressed
	var clue := Node2D.new()
	clue.position = Vector2(500, 80)
	add_child(clue)
	goals = [{"use": clue}]


func _input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_RIGHT and goals:
		if event.position.distance_to(goals[0]["use"].position) < 10:
			finish()
