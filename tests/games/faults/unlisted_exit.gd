extends "broken_exit.gd"


func _ready() -> void:
	super()
	things = []
	goals = [{"at": _door}]
