extends "../kit/flat.gd"
## An enemy creeps up and hurts on touch. The sword reaches less far than the bot first supposes.

const SWORD := 40.0
const TOUCH := 23.0

var _enemy: CharacterBody2D


func _ready() -> void:
	items = {"wounds": 0}
	_enemy = _shaped(preload("enemy.gd").new(), "Slime", Rect2(250, 172, 16, 16))
	_enemy.collision_layer = 2


func _physics_process(delta: float) -> void:
	super(delta)
	if not is_instance_valid(_enemy):
		return
	_enemy.position = _enemy.position.move_toward(player.position, 8.0 * delta)
	var gap := _enemy.position.distance_to(player.position)
	items["wounds"] += int(gap < TOUCH)
	if Input.is_action_just_pressed("attack") and gap < SWORD:
		_enemy.hp -= 1
		if _enemy.hp == 0:
			_enemy.queue_free()
			finish()
