extends "../kit/story.gd"
## Three bodies, none of them called Player.


func _ready() -> void:
	add_child(CharacterBody2D.new())
	player = preload("hero.gd").new()
	add_child(player)
	add_child(CharacterBody2D.new())
	goals = [{"at": Vector2(200, 100)}]


func _process(_delta: float) -> void:
	if player.position.distance_to(Vector2(200, 100)) < 20:
		finish()
