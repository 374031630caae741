class_name Shop
extends Interactable
## Opens the shop screen. Prices are in [constant Items.MONEY].

## What the player can buy, and the price of one.
@export var sells: Dictionary[String, int] = {}
## What the player can sell, and the price of one.
@export var buys: Dictionary[String, int] = {}


func _use() -> void:
	Game.station_opened.emit(self)
