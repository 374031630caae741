class_name Story
extends Resource
## Every stage of the game.

## The stages in order. Each leads to the next, unless a reply says otherwise.
@export var quests: Array[Quest] = []
## The name of each chapter, from chapter 1.
@export var chapters := PackedStringArray()
## Where a new story begins.
@export var first_quest := ""
