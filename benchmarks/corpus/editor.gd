extends "judge.gd"
## A judge that also makes one edit to the game as its nodes appear, in place of its developer.

const SLOWER := 0.4
const FASTER := 1.15

var _edit: Dictionary = JSON.parse_string(OS.get_environment("CORPUS_EDIT"))
var _has_edited := false


func _init() -> void:
	Engine.get_main_loop().node_added.connect(_on_node_added)


func _process(delta: float) -> void:
	super(delta)
	for tween: Tween in get_tree().get_processed_tweens() if _edit["kind"] == "slower" else []:
		tween.set_speed_scale(SLOWER)
		_note()
	if _edit["kind"] == "hidden" and _last == _edit["from"]:
		_hide(["Label", "RichTextLabel", "Label3D"])
	if _edit["kind"] == "hidden" and _last == OS.get_environment("CORPUS_GOAL"):
		_hide(["CanvasItem", "Node3D"])


func _on_node_added(node: Node) -> void:
	# A player that is carried from level to level is added again each time.
	if node.has_meta("is_edited"):
		return
	node.set_meta("is_edited", true)
	var is_named: bool = _edit["things"].any(
		func(path: String) -> bool:
			return str(node.get_path()).ends_with("/" + path.trim_prefix("/"))
	)
	match _edit["kind"]:
		"moved" when is_named:
			node.position += _offset_for(node)
		"faster" when is_named:
			_speed_up.call_deferred(node)
			return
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


## Only where its speed is a variable.
func _speed_up(player: Node) -> void:
	for node: Node in [player] + player.find_children("*", "", true, false):
		for property: Dictionary in node.get_property_list():
			var name: String = property["name"].to_lower()
			var is_its_own: bool = property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE
			var is_a_speed := (
				name.trim_prefix("_")
				in ["speed", "move_speed", "movement_speed", "max_speed", "walk_speed"]
			)
			if is_its_own and is_a_speed and node.get(property["name"]):
				node.set(property["name"], node.get(property["name"]) * FASTER)
				_note()


func _hide(types: Array[String]) -> void:
	for type: String in types:
		for node: Node in get_tree().root.find_children("*", type, true, false):
			node.visible = false
	_note()


func _note() -> void:
	if not _has_edited:
		_has_edited = true
		_write({"edited": true})
