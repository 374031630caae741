class_name StationScreen
extends Screen
## A screen whose buttons each swap some items for others.

## The bench or stall that opened it.
var station: Interactable

@onready var _status: Label = %Status


func _ready() -> void:
	super()
	Game.station_opened.connect(_on_station_opened)


## Whether this screen is the one for [param _station].
func _serves(_station: Interactable) -> bool:
	return false


func _add_offer(list: Control, id: String, cost: Dictionary, reward: Dictionary) -> void:
	var text := "%s  »  %s" % [Items.describe(cost), Items.describe(reward)]
	Widgets.add_button(list, id, text, _on_offer_pressed.bind(cost, reward))


func _on_station_opened(opened: Interactable) -> void:
	if _serves(opened):
		station = opened
		_status.text = Items.describe(Inventory.items)
		open()


func _on_offer_pressed(cost: Dictionary, reward: Dictionary) -> void:
	if Inventory.exchange(cost, reward):
		_status.text = Items.describe(Inventory.items)
	else:
		_status.text = tr("You need: %s.") % Items.describe(cost)
