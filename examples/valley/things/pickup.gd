class_name Pickup
extends Interactable
## Something that leaves the world when taken.


func _ready() -> void:
	visible = is_available()
	used.connect(hide)
