extends Node
## Saves, then misbehaves on every frame in the way that HABIT names.

var frames := 0

var _habit := OS.get_environment("HABIT")


func _ready() -> void:
	FileAccess.open("user://save.txt", FileAccess.WRITE).store_string("the bot's")


func _process(_delta: float) -> void:
	frames += 1
	if frames < 20:
		return
	match _habit:
		"prints":
			print("la".repeat(5000))
		"prints for ever":
			while true:
				print("la".repeat(5000))
		"complains":
			push_error("Trouble number %d" % frames)
		"errs":
			var nobody: Node = null
			nobody.queue_free()
