extends "../kit/flat.gd"
## A thing whose _get() fails for properties that the game itself never asks for.


class Touchy:
	extends Area2D

	var _known := {}

	func _get(property: StringName) -> Variant:
		return _known[property] if property in [&"health", &"scene_file_path"] else null


func _ready() -> void:
	add_trigger("Stone", Vector2(200, 60), func() -> void: pass, Touchy)
	goals = [{"at": add_trigger("Well", Vector2(560, 300), finish)}]
