extends "driver.gd"
## The driver of `playtest session`, which can also be asked for a view of the game.
##
## A view must leave no mark on the play. So it has a discovery of its own, and the bot's knows no
## more than it will in the saved test.

const PtDiscovery := preload("../observe/discovery.gd")
const PtPlaces := preload("../core/places.gd")
const PtScreenText := preload("../probes/screen_text.gd")
const PtTargets := preload("../observe/targets.gd")

const WIDEST_PICTURE := 1280
const MOST_NAMED := 80


func _answer(question: Dictionary) -> void:
	if not question.has("view"):
		super(question)
		return
	var view := {"level": world.level(), "words": _words()}
	view["variables"] = senses().state.values().merged(senses().state.level_values())
	if question["view"]["has_things"]:
		view.merge({"things": _things(), "keys": _keys()})
	if question["view"]["picture"]:
		view["sizes"] = _save_a_picture(question["view"]["picture"])
	link.send("answer", {"request": request, "view": view})


## Those of the labels that show, as the check "the screen says" reads them.
func _words() -> Array:
	var seen: Dictionary = probes().screen.look()
	var is_a_label := func(role: String) -> bool: return not role.begins_with(PtScreenText.BUTTON)
	return seen.keys().filter(is_a_label).map(func(role: String) -> String: return seen[role])


## Each has the shortest "name" that a step finds it by. The nearest come first.
func _things() -> Array:
	var targets := PtTargets.new(world)
	targets.begin(senses().targets.speed)
	var discovery := PtDiscovery.new(world, targets)
	discovery.search(true)
	var things: Array = discovery.things([])
	for zone: Node in world.clickables.drop_zones() if world.player == null else []:
		things.append(targets.describe(zone).merged({"do": "drop"}))
	var by_name := {}
	for node: Node in get_tree().root.find_children("*", "", true, false):
		by_name.get_or_add(str(node.name), []).append(node)
	things = things.filter(func(it: Dictionary) -> bool: return it.has("id"))
	for thing: Dictionary in things.slice(0, MOST_NAMED):
		var namesakes: Array = by_name.get(thing["id"].get_file(), [])
		thing["name"] = _shortest_name(thing["id"], namesakes.map(PtPlaces.path_of))
	return things.slice(0, MOST_NAMED)


## The end of its path that no other has. Past so many namesakes, a step looks at only some.
func _shortest_name(id: String, paths: Array) -> String:
	var parts := id.split("/")
	for count: int in range(1, parts.size() if paths.size() <= PtLandmarks.MOST_CANDIDATES else 0):
		var end := "/".join(parts.slice(-count))
		if paths.filter(func(it: String) -> bool: return ("/" + it).ends_with("/" + end)) == [id]:
			return end
	return id


## The game's own input actions, each with its first key.
func _keys() -> Dictionary:
	var keys := {}
	for action: StringName in InputMap.get_actions():
		var events := InputMap.action_get_events(action)
		if not action.begins_with("ui_"):
			keys[action] = events[0].as_text().get_slice(" (", 0).get_slice(" - ", 0) if events else ""
	return keys


## Returns the size of the picture, and that of the screen as a step's points count it.
func _save_a_picture(file: String) -> Array:
	RenderingServer.force_draw(false)
	var image := get_tree().root.get_texture().get_image()
	if image == null or image.is_empty():
		return []
	if image.get_width() > WIDEST_PICTURE:
		image.resize(WIDEST_PICTURE, image.get_height() * WIDEST_PICTURE / image.get_width())
	var screen := Vector2i(get_tree().root.get_visible_rect().size)
	var sizes := [image.get_width(), image.get_height(), screen.x, screen.y]
	return sizes if image.save_jpg(file, PtScreenshots.QUALITY) == OK else []
