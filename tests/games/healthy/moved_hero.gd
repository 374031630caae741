extends "../kit/story.gd"
## The level is moved into a viewport of its own, so its nameless hero enters the tree twice.


func _ready() -> void:
	var level := Node2D.new()
	player = preload("hero.gd").new()
	level.add_child(player)
	add_child(level)
	var frame := SubViewportContainer.new()
	var viewport := SubViewport.new()
	frame.add_child(viewport)
	add_child(frame)
	level.reparent(viewport)
	goals = [{"at": Vector2(200, 100)}]


func _process(_delta: float) -> void:
	if player.position.distance_to(Vector2(200, 100)) < 20:
		finish()
