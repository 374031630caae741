class_name QuestStep
extends Resource
## One line of the quest log: a target, and what it takes to be done with it.

## What the player does with the target.
enum Kind { INTERACT, FOLLOW, REACH, DEFEAT }

## The line in the quest log.
@export var text := ""
## What the player does with the target.
@export var kind := Kind.INTERACT
## The [member Entity.id] of the target. Several things may share one.
@export var target_id := ""
## The area that holds the target.
@export var area := "valley"
## How many targets must be dealt with.
@export var count := 1
## Items handed over to the target.
@export var needs: Dictionary[String, int] = {}
## Items received from it.
@export var gives: Dictionary[String, int] = {}
## Days that must pass after the step begins.
@export var wait_days := 0
## The step can be done from this hour until midnight.
@export_range(0, 23) var hour := 0
## What the target says. Without lines, the target behaves as it always does.
@export var lines := PackedStringArray()
## Replies offered on the last line.
@export var replies: Array[Reply] = []
## A flag raised when the step is done.
@export var flag := ""
