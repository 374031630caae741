extends Node
## The backpack, and the one item held in the hand.

## The items or the hand changed.
signal changed

## How many of each item the player has, the one in hand included.
var items: Dictionary[String, int] = {}
## The item in hand, or "".
var hand := ""


## How many of [param item] the player has.
func count(item: String) -> int:
	return items.get(item, 0)


## Whether the player has at least [param amounts].
func has_all(amounts: Dictionary) -> bool:
	for item: String in amounts:
		if count(item) < amounts[item]:
			return false
	return true


## Swaps [param cost] for [param reward]. Does nothing and returns false if the player is short.
func exchange(cost: Dictionary, reward: Dictionary) -> bool:
	if not has_all(cost):
		return false
	for item: String in cost:
		items[item] -= cost[item]
		if items[item] == 0:
			items.erase(item)
	for item: String in reward:
		items[item] = count(item) + reward[item]
	if not items.has(hand):
		hand = ""
	if not reward.is_empty():
		Game.notify("+ " + Items.describe(reward))
	changed.emit()
	return true


## Takes [param item] in hand; "" empties the hand.
func hold(item: String) -> void:
	hand = item if items.has(item) else ""
	changed.emit()


## Eats the food in hand, but only when hurt, so that an errand's loaf cannot be lost.
func eat() -> void:
	if Items.HEALING.has(hand) and Vitals.health < Vitals.MAX_HEALTH:
		Vitals.heal(Items.HEALING[hand])
		exchange({hand: 1}, {})


## The state to save.
func capture() -> Dictionary:
	return {"items": items.duplicate(), "hand": hand}


## Restores saved state. An empty dictionary starts afresh.
func restore(data: Dictionary) -> void:
	items.assign(data.get("items", {}))
	hand = data.get("hand", "")
