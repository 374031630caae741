class_name Recipe
extends Resource
## One thing that can be made at a workbench.

## Also the name of its button.
@export var id := ""
## What it uses up.
@export var needs: Dictionary[String, int] = {}
## What it makes.
@export var gives: Dictionary[String, int] = {}
