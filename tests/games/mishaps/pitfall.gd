extends "../kit/flat.gd"
## Halfway to the well, the method that HOW names is called.

var _how := OS.get_environment("HOW")


func _ready() -> void:
	goals = [{"at": add_trigger("Well", Vector2(560, 180), finish)}]


func _physics_process(delta: float) -> void:
	super(delta)
	if _how == "jams_on_a_key":
		locks = maxi(locks, int(Input.is_action_pressed("inventory")))
	elif player.position.x > 320 and locks == 0:
		locks = 1
		call(_how)


func pauses() -> void:
	add_caption("One coin")
	get_tree().paused = true


func kills() -> void:
	add_caption("You died")


func arrests() -> void:
	stage = "in_the_cells"


func expels() -> void:
	stages = []
	stage = "village"
	await get_tree().create_timer(1).timeout
	stage = "start"
