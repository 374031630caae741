extends Node2D
## Plays the story in the file that STORY names. generator.py writes those.

const CELL := 40.0
const SIZE := Vector2(16, 9)
const SPEED := 240.0
const REACH := 22.0
const SECONDS_PER_HOUR := 5.0
const MORNING := 6.0
const MOST_STAMINA := 10
const MEAL := {"hand": "ration", "costs": {"ration": 1}, "gives": {"stamina": 6}}

static var story: Dictionary

var player := CharacterBody2D.new()
var room := ""
var chapter := 0
var items := {}
var hand := ""
var stamina := MOST_STAMINA
var hours := MORNING
var due_day := 0
var things: Node2D

var _menu := VBoxContainer.new()
var _notice := Label.new()


func _ready() -> void:
	story = JSON.parse_string(FileAccess.get_file_as_string(OS.get_environment("STORY")))
	player.name = "Player"
	player.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	player.add_child(_box(Vector2.ZERO, Vector2.ONE * 16.0))
	_menu.name = "Menu"
	_menu.position = Vector2(20, 30)
	_menu.hide()
	for node: Node in [player, _menu, _notice]:
		add_child(node)
	_begin_chapter()
	_enter(story.rooms.keys()[0])


func _physics_process(delta: float) -> void:
	if not _menu.visible:
		hours += delta / SECONDS_PER_HOUR
		var keys := Input.get_vector("move_left", "move_right", "move_up", "move_down")
		player.velocity = keys * SPEED
		player.move_and_slide()


func _unhandled_input(event: InputEvent) -> void:
	if _menu.visible:
		return
	if event.is_action_pressed("interact") and nearest() != null:
		_use(nearest().get_meta("thing"))
	elif event.is_action_pressed("attack"):
		_trade(MEAL)
	elif event.is_action_pressed("inventory"):
		var buttons := {}
		for item: String in items:
			buttons[item] = func() -> void: hand = item
		_open(buttons)


## The quest in progress, or {} when all are done.
func quest() -> Dictionary:
	return story.quests[chapter] if chapter < story.quests.size() else {}


func day() -> int:
	return floori(hours / 24.0) + 1


func hour() -> int:
	return floori(hours) % 24


## The thing that the interact key would go to.
func nearest() -> Node2D:
	for thing: Node2D in things.get_children():
		if thing.position.distance_to(player.position) < REACH:
			return thing
	return null


func _use(thing: Dictionary) -> void:
	if thing.kind == "person":
		_meet(thing)
	elif thing.kind == "bench":
		var buttons := {}
		for offer: Dictionary in thing.offers:
			buttons[offer.gives.keys()[0]] = _trade.bind(offer)
		_open(buttons)
	elif thing.offers.is_empty():
		_notice.text = "There is nothing here."
	elif thing.kind == "bed":
		hours = day() * 24.0 + MORNING
		stamina = MOST_STAMINA
	elif _trade(thing.offers[0]):
		if thing.kind == "chest":
			thing.offers.clear()
		elif thing.kind == "door":
			thing.offers[0].clear()
			_enter(thing.to)


func _meet(person: Dictionary) -> void:
	if person.name != quest().get("target"):
		_notice.text = "Good day."
	elif day() < due_day or hour() < quest().hour:
		_notice.text = "Not yet."
	elif _trade({"costs": quest().needs}):
		for item: String in quest().get("leftovers", []):
			items.erase(item)
		hand = hand if items.has(hand) else ""
		chapter += 1
		_begin_chapter()


func _begin_chapter() -> void:
	due_day = day() + int(quest().get("days", 0))


func _trade(offer: Dictionary) -> bool:
	var costs: Dictionary = offer.get("costs", {})
	var asked := costs.merged(offer.get("needs", {}))
	var stock := items.merged({"stamina": stamina})
	var short := asked.keys().any(func(it: String) -> bool: return stock.get(it, 0) < asked[it])
	if short or offer.get("hand", hand) != hand:
		_notice.text = "You lack something."
		return false
	for item: String in costs:
		stock[item] -= int(costs[item])
		if stock[item] == 0:
			stock.erase(item)
	for item: String in offer.get("gives", {}):
		stock[item] = stock.get(item, 0) + int(offer.gives[item])
	stamina = stock.get("stamina", 0)
	stock.erase("stamina")
	items = stock
	return true


func _open(buttons: Dictionary) -> void:
	for old: Node in _menu.get_children():
		old.free()
	var list := GridContainer.new()
	list.columns = 1 + floori(buttons.size() / 8.0)
	_menu.add_child(list)
	buttons["Close"] = _menu.hide
	for text: String in buttons:
		var button := Button.new()
		button.name = text
		button.text = text
		button.pressed.connect(buttons[text])
		list.add_child(button)
	_menu.show()
	list.get_child(0).grab_focus()


func _enter(destination: String) -> void:
	if things != null:
		things.get_parent().free()
	var plan: Dictionary = story.rooms[destination]
	var walls := StaticBody2D.new()
	walls.name = destination
	for side: Vector2 in [Vector2.LEFT, Vector2.RIGHT, Vector2.UP, Vector2.DOWN]:
		walls.add_child(_box((SIZE / 2.0 + side * (SIZE - Vector2.ONE)) * CELL, SIZE * CELL))
	for cell: Array in plan.walls:
		walls.add_child(_box(_centre(cell), Vector2.ONE * CELL))
	things = Node2D.new()
	things.name = "Things"
	walls.add_child(things)
	player.position = _centre(plan.start)
	for thing: Dictionary in plan.things:
		var node := Node2D.new()
		node.name = thing.name
		node.position = _centre(thing.cell)
		node.set_meta("thing", thing)
		things.add_child(node)
		if thing.get("to") == room:
			player.position = node.position
	room = destination
	add_child(walls)


func _centre(cell: Array) -> Vector2:
	return Vector2(cell[0] + 0.5, cell[1] + 0.5) * CELL


func _box(centre: Vector2, size: Vector2) -> CollisionShape2D:
	var box := CollisionShape2D.new()
	box.position = centre
	box.shape = RectangleShape2D.new()
	box.shape.size = size
	return box
