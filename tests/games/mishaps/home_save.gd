extends "../kit/story.gd"


func _ready() -> void:
	FileAccess.open(OS.get_environment("HOME") + "/slot.sav", FileAccess.WRITE).store_string("new")
	finish()
