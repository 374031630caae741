extends Label
## A chapter that waits for a reply, and shows none.

signal answered


func _ready() -> void:
	await answered
