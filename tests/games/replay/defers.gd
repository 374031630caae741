extends "honest.gd"


func _meddle(yard: Node) -> void:
	yard.set_deferred("coins", 99)
