extends StationScreen
## One button for each thing that a stall sells or buys.

@onready var _buy: VBoxContainer = %Buy
@onready var _sell: VBoxContainer = %Sell


func _serves(opened: Interactable) -> bool:
	return opened is Shop


func _fill() -> void:
	var shop := station as Shop
	Widgets.clear(_buy)
	Widgets.clear(_sell)
	for item in shop.sells:
		_add_offer(_buy, item, {Items.MONEY: shop.sells[item]}, {item: 1})
	for item in shop.buys:
		_add_offer(_sell, item, {item: 1}, {Items.MONEY: shop.buys[item]})
	_focus_first(_buy)
