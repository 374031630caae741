extends "honest.gd"


func _meddle(yard: Node) -> void:
	yard.coins = 99
