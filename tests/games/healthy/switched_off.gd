extends "../kit/flat.gd"
## A talk takes the player out of the physics world.


func _ready() -> void:
	goals = [{"use": add_thing("Sage", Vector2(300, 100), _offer)}]


func _physics_process(delta: float) -> void:
	if player.can_process():
		super(delta)


func _offer() -> void:
	player.process_mode = Node.PROCESS_MODE_DISABLED
	add_button(add_menu("Gifts"), "Sword", finish)
