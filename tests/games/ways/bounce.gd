extends "../kit/flat.gd"
## With the fault, the player arrives in the cellar on its way out.


func _ready() -> void:
	goals = [{"at": add_trigger("Hatch", Vector2(300, 180), _descend)}]


func _descend() -> void:
	area = "cellar"
	player.position = Vector2(240, 180)
	await get_tree().create_timer(0.4).timeout
	if broken:
		area = "yard"
	else:
		finish()


func _physics_process(delta: float) -> void:
	if area == "yard":
		super(delta)
