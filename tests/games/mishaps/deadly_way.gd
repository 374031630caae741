extends "../kit/flat.gd"
## Whoever passes the middle of the yard is gone for a moment, and then back at the start.


func _ready() -> void:
	goals = [{"at": add_trigger("Well", Vector2(560, 180), finish)}]


func _physics_process(delta: float) -> void:
	if not player.is_inside_tree():
		return
	super(delta)
	if player.position.x > 320:
		remove_child(player)
		await get_tree().create_timer(0.5).timeout
		player.position.x = 60
		add_child(player)
