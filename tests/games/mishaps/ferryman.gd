extends "../kit/story.gd"
## After the first reply nothing more comes. With CAPTURES, neither reply can be clicked.


func _ready() -> void:
	if OS.has_environment("CAPTURES"):
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	if await say("Will you cross the river?", ["Not today", "At once"]) == "At once":
		finish()
