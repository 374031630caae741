class_name Entity
extends Node3D
## Anything in the world that a quest can point at.

const GROUP := &"entity"

## What quests call it. Things of one kind share an id.
@export var id := ""
## The name shown to the player.
@export var label := ""


func _init() -> void:
	add_to_group(GROUP)


## Whether it is still there to be dealt with.
func is_available() -> bool:
	return not Flags.taken.has(get_key())


## The translated name shown to the player.
func get_label() -> String:
	return tr(label)


## Tells this one apart from every other in the game, for saves.
func get_key() -> String:
	return "%s/%s" % [Game.area, name]


## Metres from here to the player.
func distance_to_player() -> float:
	return global_position.distance_to(Game.player.global_position)
