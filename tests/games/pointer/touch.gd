extends "../kit/story.gd"


func _ready() -> void:
	var button := TouchScreenButton.new()
	button.shape = CircleShape2D.new()
	button.position = Vector2(200, 250)
	button.pressed.connect(finish)
	add_child(button)
	goals = [{"choose": button}]
