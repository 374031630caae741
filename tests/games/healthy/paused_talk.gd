extends "../kit/flat.gd"


func _ready() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	player.process_mode = Node.PROCESS_MODE_PAUSABLE
	goals = [{"use": add_thing("Sage", Vector2(300, 100), _talk)}]


func _physics_process(delta: float) -> void:
	if not get_tree().paused:
		super(delta)


func _talk() -> void:
	get_tree().paused = true
	Engine.time_scale = 0
	await say("Time stands still while I speak.")
	await say("Well?", ["Go on"])
	Engine.time_scale = 1
	get_tree().paused = false
	goals = [{"at": Vector2(500, 300)}]
	add_trigger("Well", Vector2(500, 300), finish)
