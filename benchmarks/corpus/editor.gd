extends "judge.gd"
## A judge that also makes one edit to the game as its nodes appear, in place of its developer.

const SLOWER := 0.4

var _edit: Dictionary = JSON.parse_string(OS.get_environment("CORPUS_EDIT"))
var _has_edited := false


func _init() -> void:
	Engine.get_main_loop().node_added.connect(_on_node_added)


func _process(delta: float) -> void:
	super(delta)
	for tween: Tween in get_tree().get_processed_tweens() if _edit["kind"] == "slower" else []:
		tween.set_speed_scale(SLOWER)
		_note()


func _on_node_added(node: Node) -> void:
	var is_named: bool = _edit["things"].any(
		func(path: String) -> bool:
			return str(node.get_path()).ends_with("/" + path.trim_prefix("/"))
	)
	match _edit["kind"]:
		"moved" when is_named:
			node.position += _offset_for(node)
		"obstacle" when is_named:
			_put_a_crate_beside.call_deferred(node)
		"renamed" when is_named:
			node.set_deferred("name", "Other" + node.name.reverse())
		"reordered" when node is BaseButton and node.get_parent() is BoxContainer:
			node.get_parent().move_child.call_deferred(node, 0)
		"slower" when node is AnimationPlayer:
			node.speed_scale *= SLOWER
		_:
			return
	_note()


func _offset_for(node: Node) -> Variant:
	var by: Array = _edit["by"]
	return Vector3(by[0], 0, by[1]) if node is Node3D else Vector2(by[0], by[1])


func _put_a_crate_beside(thing: Node) -> void:
	var offset: Variant = _offset_for(thing)
	var is_flat := thing is Node2D
	var crate: Node = StaticBody2D.new() if is_flat else StaticBody3D.new()
	var collider: Node = CollisionShape2D.new() if is_flat else CollisionShape3D.new()
	collider.shape = RectangleShape2D.new() if is_flat else BoxShape3D.new()
	collider.shape.size = (Vector2.ONE if is_flat else Vector3.ONE) * offset.length()
	crate.collision_layer = 1
	crate.position = thing.position + offset * 2
	crate.add_child(collider)
	thing.add_sibling(crate)


func _note() -> void:
	if not _has_edited:
		_has_edited = true
		_write({"edited": true})
