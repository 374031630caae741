extends "../kit/story.gd"
## No player. Slides that Right turns, an icon to double-click, a card beside a button, a tablet to
## drag, lines that go by themselves, and credits that any key would skip.

signal pressed(event: InputEvent)

const LINES: Array[String] = ["It is late.", "The wind rises.", "A door bangs.", "Then silence."]


func _ready() -> void:
	stages = ["slides", "desktop", "shelf", "tablet", "lines", "credits", "end"]
	for chapter: Callable in [_slides, _desktop, _shelf, _tablet, _lines, _credits]:
		stage = chapter.get_method().trim_prefix("_")
		await chapter.call()
		goals = []
	finish()


func _input(event: InputEvent) -> void:
	if event.is_pressed():
		pressed.emit(event)


func _slides() -> void:
	for number: int in 6:
		var slide := Sprite2D.new()
		slide.name = "Slide%d" % number
		add_child(slide)
		while not (await pressed).is_action("ui_right"):
			continue
		slide.free()


func _desktop() -> void:
	var icon := _add_card()
	while (await icon.gui_input).get("double_click") != true:
		continue
	icon.queue_free()


func _shelf() -> void:
	var atlas := add_button(add_menu("Shelf"), "Atlas", _count.bind("atlas"))
	var card := _add_card()
	goals = [{"use": card}]
	while not (await card.gui_input).is_pressed():
		continue
	card.queue_free()
	atlas.queue_free()


func _tablet() -> void:
	var tablet := CharacterBody2D.new()
	tablet.add_child(CollisionShape2D.new())
	tablet.get_child(0).shape = CircleShape2D.new()
	tablet.position = Vector2(500, 200)
	tablet.input_pickable = true
	add_child(tablet)
	while not (await tablet.input_event)[1].is_pressed():
		continue
	tablet.queue_free()


func _lines() -> void:
	await say("Listen.")
	await say("Do you hear?")
	_box.show()
	for line: String in LINES:
		_line.text = line
		await get_tree().create_timer(1.0 + line.length() * 0.05).timeout
	_box.hide()


func _credits() -> void:
	var names := add_caption("Made by us")
	pressed.connect(_count.bind("presses in the credits").unbind(1))
	await create_tween().tween_property(names, "position:y", -600.0, 20.0).finished


func _add_card() -> Control:
	var card := Panel.new()
	card.position = Vector2(40, 100)
	card.size = Vector2(80, 80)
	_screen.add_child(card)
	return card


func _count(what: String) -> void:
	items[what] = items.get(what, 0) + 1
