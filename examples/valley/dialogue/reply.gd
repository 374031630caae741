class_name Reply
extends Resource
## One answer that the player can give.

## Also the name of its button.
@export var id := ""
## What the player says.
@export var text := ""
## What is said back.
@export var lines := PackedStringArray()
## The quest that this answer leads to, where the story branches.
@export var next_quest := ""
