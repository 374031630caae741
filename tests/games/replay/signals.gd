extends "honest.gd"


func _meddle(yard: Node) -> void:
	yard.knocked.emit()
