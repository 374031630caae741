extends "../kit/story.gd"
## Buttons with no words, all of one name. Only the last one leads on.


func _ready() -> void:
	var menu := add_menu("Cards")
	for index: int in 4:
		var card := MarginContainer.new()
		card.custom_minimum_size = Vector2(80, 30)
		menu.add_child(card)
		var button := add_button(card, "Button", finish if index == 3 else func() -> void: pass)
		button.text = ""
