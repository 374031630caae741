extends "../kit/flat.gd"
## A scene with doors that name other scenes. The first is the nearest to where the player starts.

@export var exits: PackedStringArray


func _ready() -> void:
	for index: int in exits.size():
		var file := "res://rpg/%s.tscn" % exits[index]
		var go := get_tree().change_scene_to_file.bind(file)
		var place := Vector2(130 + 150 * index, 180)
		add_trigger("Door%d" % index, place, go, preload("../kit/door.gd")).target_scene = file
