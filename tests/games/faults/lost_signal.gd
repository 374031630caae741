extends "../kit/story.gd"

signal loaded


func _ready() -> void:
	add_caption("Loading the harbour")
	if not broken:
		get_tree().create_timer(100).timeout.connect(loaded.emit)
	await loaded
	finish()
