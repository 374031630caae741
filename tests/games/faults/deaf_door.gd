extends "unlisted_exit.gd"


func _ready() -> void:
	super()
	_door.target_scene = "cellar"
	_door.collision_mask = 4 if broken else 1
