class_name RestingPlace
extends Interactable
## Somewhere to pass the time, asleep or awake.

## Whether the player sleeps here until morning, and wakes with full stamina and health.
@export var sleeps := false
## Otherwise, how many hours go by.
@export var hours := 0


func _use() -> void:
	Game.fade_requested.emit(_pass_time)


func _pass_time() -> void:
	if sleeps:
		Clock.skip_to_morning()
		Vitals.refill()
	else:
		Clock.advance(hours * 60)
