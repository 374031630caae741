extends "../kit/flat.gd"
## The same errands among NODES idle nodes: sprites, labels and a few triggers.

const ERRANDS := 40


func _ready() -> void:
	var scenery := Node2D.new()
	for index: int in int(OS.get_environment("NODES")):
		var node: Node = [Sprite2D, Node2D, Marker2D, Label][index % 4 if index % 100 < 4 else 0].new()
		node.position = Vector2(index % 640, index % 360)
		scenery.add_child(node)
	add_child(scenery)
	_next()


func _next() -> void:
	var done: int = items.get("errands", 0)
	items["errands"] = done + 1
	if done == ERRANDS:
		finish()
		return
	for goal: Dictionary in goals:
		goal["use"].queue_free()
	goals = [{"use": add_thing("Errand%d" % done, Vector2(60 + done % 2 * 500, 180), _next)}]
