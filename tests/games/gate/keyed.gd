extends "../kit/story.gd"


func _ready() -> void:
	if OS.has_environment("HAS_KEY") and OS.has_environment("SHOP_TOKEN"):
		finish()
