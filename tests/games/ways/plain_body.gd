extends "../kit/flat.gd"
## A person with no script and no trigger, whose distance the level measures.

var _hermit := _shaped(CharacterBody2D.new(), "Hermit", Rect2(500, 60, 20, 20))


func _process(_delta: float) -> void:
	if (
		Input.is_action_just_pressed("interact")
		and player.position.distance_to(_hermit.position) < 40
	):
		finish()
