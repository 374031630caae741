extends Node
## Starts the tiny game that PLAYTEST_SCENE names: a scene, or a script that builds its own nodes.


func _ready() -> void:
	_start.call_deferred("res://" + OS.get_environment("PLAYTEST_SCENE"))


func _start(path: String) -> void:
	var game: Node
	if ResourceLoader.exists(path + ".tscn"):
		game = load(path + ".tscn").instantiate()
	else:
		game = load(path + ".gd").new()
		game.name = path.get_file()
	var tree := get_tree()
	tree.root.remove_child(self)
	# As when a game starts, the scene is the current one before it is ready.
	game.tree_entered.connect(tree.set_current_scene.bind(game), CONNECT_ONE_SHOT)
	tree.root.add_child(game)
	queue_free()
