extends "honest.gd"


func _meddle(yard: Node) -> void:
	yard.get_node("Player").position.x = 250
