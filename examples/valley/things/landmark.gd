class_name Landmark
extends Entity
## A place that a quest asks the player to reach.

## How near counts as there, in metres.
@export var radius := 3.0


func _ready() -> void:
	Quests.changed.connect(_refresh)
	_refresh()


func _physics_process(_delta: float) -> void:
	if distance_to_player() < radius:
		Quests.report(self)


func _refresh() -> void:
	set_physics_process(Quests.current.wants(self))
