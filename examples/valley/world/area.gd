class_name Area
extends Node3D
## One place that is loaded at a time: the open country, or a room.

## Whether it is a room.
@export var indoors := false


## The door here that leads to [param destination], or null.
func find_door(destination: String) -> Door:
	for thing in get_tree().get_nodes_in_group(Interactable.INTERACTABLES):
		if thing is Door and (thing as Door).leads_to == destination:
			return thing
	return null
