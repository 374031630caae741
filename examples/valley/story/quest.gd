class_name Quest
extends Resource
## One stage of the story, and how far through its steps the player is.

## The name of the stage.
@export var id := ""
## The chapter, from 1. The menus are chapter 0.
@export var chapter := 0
## The heading in the quest log.
@export var title := ""
## What is to be done, in order.
@export var steps: Array[QuestStep] = []
## The closing words, if this stage is an ending.
@export_multiline var epilogue := ""

## The index of the step in progress.
var step_index := 0
## How many of that step's targets are dealt with.
var progress := 0
## The first day on which that step can be done, or 0 for any.
var day := 0
## The step in progress. Stages without steps have a blank one.
var step: QuestStep:
	get:
		return steps[step_index] if step_index < steps.size() else _blank
## The area that holds the target.
var area: String:
	get:
		return step.area if step.target_id else ""
## The nearest target, or null if it is in another area.
var target: Entity:
	get = _find_target

var _blank := QuestStep.new()


## Whether [param entity] is a target of the step in progress.
func wants(entity: Entity) -> bool:
	return entity.id == step.target_id and step.area == Game.area


func _find_target() -> Entity:
	if not is_instance_valid(Game.player) or not Game.player.is_inside_tree():
		return null
	var nearest: Entity = null
	var shortest := INF
	var wanted := step.target_id
	for entity: Entity in Game.get_tree().get_nodes_in_group(Entity.GROUP):
		if entity.id == wanted and wants(entity) and entity.is_available():
			var distance := entity.distance_to_player()
			if distance < shortest:
				shortest = distance
				nearest = entity
	return nearest
