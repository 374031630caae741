extends "../kit/flat.gd"
## The hermit gives a key to whoever says yes, and the key opens the gate. EDIT changes the game.

const YES := "Yes, gladly"

var flags := {"met": false, "key": false, "open": false}

var _edits := OS.get_environment("EDIT").split(",")


func _ready() -> void:
	stages = ["start", "key", "end"]
	var hermit := "Sage" if "renamed" in _edits else "Hermit"
	add_thing(hermit, Vector2(220, 300) if "moved" in _edits else Vector2(260, 80), _talk)
	add_thing("Cat", Vector2(120, 300), say.bind("Miaow."))
	add_thing("Gate", Vector2(610, 180), _open)
	if "obstacle" in _edits:
		add_wall("Cart", Rect2(400, 60, 30, 240))
	if "sealed" in _edits:
		add_wall("Cart", Rect2(400, 0, 30, 360))
	goals = [{"use": get_node(hermit), "via": YES}]


func _physics_process(delta: float) -> void:
	super(delta)
	if "faster" in _edits:
		player.move_and_collide(player.velocity * delta / 2)


func _talk() -> void:
	locks += 1
	for line: int in 4 if "wordy" in _edits else 1:
		await say("I have lived here for %d years." % (line + 40))
	flags["met"] = true
	var yes := "Of course" if "reworded" in _edits else YES
	var replies: Array[String] = ["Not now", yes]
	if "reordered" in _edits:
		replies.reverse()
	if await say("Will you help me?", replies) == yes and not "stingy" in _edits:
		flags["key"] = true
		stage = "key"
		goals = [{"use": $Cat if "mute" in _edits else $Gate}]
	locks -= 1


func _open() -> void:
	if not flags["key"]:
		say("It is locked.")
		return
	await get_tree().create_timer(5.0 if "slow" in _edits else 0.2).timeout
	flags["open"] = true
	finish()
