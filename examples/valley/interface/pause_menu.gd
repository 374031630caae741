extends Screen
## Resume, save, or go back to the main menu.

@onready var _status: Label = %Status


func _ready() -> void:
	super()
	(%Save as Button).pressed.connect(_on_save_pressed)
	(%ToTitle as Button).pressed.connect(Game.leave_world, CONNECT_DEFERRED)


func _fill() -> void:
	super()
	_status.text = Saves.slot_name


func _on_save_pressed() -> void:
	_status.text = tr("Game saved.") if Saves.save() == OK else tr("The game could not be saved.")
