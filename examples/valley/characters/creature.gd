class_name Creature
extends Entity
## A wild animal that guards a patch of open ground. It is about only while a quest wants it gone.

const CREATURES := &"creature"
const SPEED := 3.2
const BITE_RANGE := 1.4
const BITE_SECONDS := 1.2
const KNOCKBACK := 0.5

## Damage left to take.
@export var health := 6
## Health that one bite takes from the player.
@export var damage := 12
## It chases a player within this many metres of its starting point.
@export var territory := 9.0

var _until_bite := BITE_SECONDS / 2.0

@onready var _home := position
@onready var _model: Node3D = $Model
@onready var _full_health := health
@onready var _bar: Node3D = $Model/HealthBar


func _ready() -> void:
	add_to_group(CREATURES)
	Quests.changed.connect(_refresh)
	_refresh()


func _physics_process(delta: float) -> void:
	if Game.player.is_locked or Game.is_fading:
		return
	var prey := Game.player.position
	if prey.distance_to(_home) > territory:
		_run_to(_home, delta)
	elif position.distance_to(prey) > BITE_RANGE:
		_run_to(Vector3(prey.x, _home.y, prey.z), delta)
	else:
		_until_bite -= delta
		if _until_bite <= 0.0:
			_until_bite = BITE_SECONDS
			create_tween().tween_property(_model, "rotation:x", 0.0, 0.3).from(-0.5)
			Vitals.hurt(damage)


func is_available() -> bool:
	return Quests.current.wants(self) and super()


## Takes a blow of [param amount].
func take_hit(amount: int) -> void:
	health = maxi(health - amount, 0)
	if health == 0:
		Flags.taken.append(get_key())
		Quests.report(self)
		return
	_bar.scale.x = float(health) / _full_health
	position += (position - Game.player.position).slide(Vector3.UP).normalized() * KNOCKBACK
	create_tween().tween_property(_model, "scale", Vector3.ONE, 0.2).from(Vector3(1.2, 0.7, 1.2))


func _run_to(point: Vector3, delta: float) -> void:
	var way := point - position
	if not way.is_zero_approx():
		_model.rotation.y = atan2(way.x, way.z)
		position = position.move_toward(point, SPEED * delta)


func _refresh() -> void:
	visible = is_available()
	process_mode = PROCESS_MODE_INHERIT if visible else PROCESS_MODE_DISABLED
