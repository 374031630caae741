extends "../kit/flat.gd"
## A shop opens on approach. Its button cannot be seen, and lies over a word that can.


func _ready() -> void:
	add_trigger("Stall", Vector2(300, 100), _open)


func _open() -> void:
	var word := add_caption("Buy")
	var button := add_button(_screen, "Sensor", finish)
	button.text = ""
	button.modulate.a = 0.0
	button.position = word.position
	button.size = Vector2(60, 30)
