extends SceneTree
## Starts a game with no hooks, and prints a line on its first frame.


func _initialize() -> void:
	var main_scene: String = ProjectSettings.get_setting("application/run/main_scene")
	root.add_child(load(main_scene).instantiate())


func _process(_delta: float) -> bool:
	print("first frame")
	return true
