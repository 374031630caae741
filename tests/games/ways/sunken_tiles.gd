extends "../kit/flat.gd"
## A bog of nameless tiles lies across the yard. They all call one method, and the second soaking
## is the last.

var _soakings := 0


func _ready() -> void:
	for row: int in 9:
		var tile := _shaped(Area2D.new(), "Tile%d" % row, Rect2(300, 60 + row * 34, 34, 34))
		tile.body_entered.connect(_on_tile_entered)
	add_wall("Hedge", Rect2(200, 40, 20, 100))
	goals = [{"at": add_trigger("Well", Vector2(560, 300), finish)}]


func _on_tile_entered(body: Node) -> void:
	if body == player and player.position.x > 100:
		_soakings += 1
		locks = int(_soakings >= 2)
		player.position = Vector2(60, 180)
