extends "../kit/flat.gd"
## The answer is an item of a list on the HUD. Only the player's hit box is in the player's group.


func _ready() -> void:
	var hit_box := Area2D.new()
	hit_box.add_to_group("player")
	player.add_child(hit_box)
	var suspects := OptionButton.new()
	for suspect: String in ["Nobody", "The cook", "The maid"]:
		suspects.add_item(suspect)
	suspects.item_selected.connect(_accuse)
	add_menu("Notebook").add_child(suspects)
	goals = [{"use": suspects, "via": "The maid"}]


func _accuse(index: int) -> void:
	if index == 2:
		goals = [{"at": add_trigger("Well", Vector2(560, 300), finish)}]
