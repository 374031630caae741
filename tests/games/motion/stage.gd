extends Node
## What the movement games share. MOTION_PLAYER picks how the player moves, MOTION_LEVEL the level.

var style := OS.get_environment("MOTION_PLAYER")
var player: Node
var won := false
var hurt := false


func _ready() -> void:
	name = "Game"
	call("_level_" + OS.get_environment("MOTION_LEVEL"))


## Adds a body or area with one shape. [param size] is a box's size or a round shape's radius.
func place(node: Node, title: String, at: Variant, size: Variant) -> Node:
	var collider: Node = CollisionShape3D.new() if at is Vector3 else CollisionShape2D.new()
	if size is float:
		collider.shape = CapsuleShape3D.new() if at is Vector3 else CircleShape2D.new()
		collider.shape.radius = size
	else:
		collider.shape = BoxShape3D.new() if at is Vector3 else RectangleShape2D.new()
		collider.shape.size = size
	node.name = title
	node.position = at
	node.add_child(collider)
	add_child(node, true)
	return node


## A wall between two opposite corners.
func block(from: Variant, to: Variant, title := "Wall") -> Node:
	var body: Node = StaticBody3D.new() if from is Vector3 else StaticBody2D.new()
	return place(body, title, (from + to) / 2.0, (to - from).abs())


## An area that sets a variable of the game when the player enters.
func trigger(title: String, at: Variant, size: Variant, variable: String) -> Node:
	var area := place(Area3D.new() if at is Vector3 else Area2D.new(), title, at, size)
	area.body_entered.connect(
		func(body: Node) -> void:
			if body == player:
				set(variable, true)
	)
	return area


func goal(at: Variant) -> Node:
	return trigger("Goal", at, Vector3.ONE * 0.6 if at is Vector3 else Vector2.ONE * 16.0, "won")
