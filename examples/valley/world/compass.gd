class_name Compass
extends Node3D
## Floats a marker over the quest's target, or over the door that leads to it.

## The way to the target was measured: metres, and radians clockwise from straight ahead.
signal measured(distance: float, bearing: float)
## There is nothing to point at.
signal lost

const HEIGHT := Vector3(0.0, 2.7, 0.0)

## The area being played.
var area: Area

var _goal: Entity


func _ready() -> void:
	($Refresh as Timer).timeout.connect(_refresh)
	Quests.changed.connect(_refresh)
	Game.area_entered.connect(_refresh)


func _process(_delta: float) -> void:
	position = _goal.global_position + HEIGHT


func _refresh() -> void:
	_goal = Quests.current.target
	if not _goal and Quests.current.area:
		_goal = area.find_door(Game.FIRST_AREA if area.indoors else Quests.current.area)
	visible = _goal != null
	set_process(_goal is Guide or _goal is Creature)
	if not _goal:
		lost.emit()
		return
	position = _goal.global_position + HEIGHT
	var way := Game.player.camera_rig.to_local(_goal.global_position)
	measured.emit(_goal.distance_to_player(), atan2(way.x, -way.z))
