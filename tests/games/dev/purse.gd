extends Node
## Numbers that rise in play. Only the coins are progress, and only they are ever saved.

const COIN_EVERY := 12.0
const MOST_HEALTH := 4

var coins := 0
## Health comes back by itself, and then stands still.
var health := 1
## The sun climbs too slowly to be seen ticking on the way to the fire.
var sun := 0
var round_score := 0

var _frames := 0
var _furthest := 0.0


## Coins lie along the road, so they come at an even beat.
func follow(player: Node2D) -> void:
	_frames += 1
	if _frames % 90 == 0:
		health = mini(health + 1, MOST_HEALTH)
	if _frames % 1200 == 200:
		sun += 1
	if _furthest == 0 or player.position.x > _furthest + COIN_EVERY:
		coins += int(_furthest > 0)
		round_score += 10 * int(_furthest > 0)
		_furthest = player.position.x
