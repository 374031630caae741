extends Node
## The player's stamina, which work spends, and health, which creatures take.

## Stamina or health changed.
signal changed
## Health reached zero.
signal fainted

const MAX_STAMINA := 100
const MAX_HEALTH := 100

## Only sleep brings it back.
var stamina := MAX_STAMINA
## Food and sleep bring it back.
var health := MAX_HEALTH


## Spends [param amount] of stamina.
func tire(amount: int) -> void:
	stamina = maxi(stamina - amount, 0)
	changed.emit()


## Takes [param amount] of health.
func hurt(amount: int) -> void:
	health = maxi(health - amount, 0)
	changed.emit()
	if health == 0:
		fainted.emit()


## Gives back [param amount] of health.
func heal(amount: int) -> void:
	health = mini(health + amount, MAX_HEALTH)
	changed.emit()


## Fills both bars.
func refill() -> void:
	stamina = MAX_STAMINA
	heal(MAX_HEALTH)


## The state to save.
func capture() -> Dictionary:
	return {"stamina": stamina, "health": health}


## Restores saved state. An empty dictionary starts afresh.
func restore(data: Dictionary) -> void:
	stamina = data.get("stamina", MAX_STAMINA)
	health = data.get("health", MAX_HEALTH)
