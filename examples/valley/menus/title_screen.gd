extends Control
## The main menu.

## The player wants to pick a slot, to load it or to begin in it.
signal slots_requested(for_loading: bool)

@onready var _new_game: Button = %NewGame
@onready var _continue: Button = %Continue
@onready var _load: Button = %Load


func _ready() -> void:
	_new_game.pressed.connect(slots_requested.emit.bind(false))
	_load.pressed.connect(slots_requested.emit.bind(true))
	_continue.pressed.connect(_on_continue_pressed)
	(%Quit as Button).pressed.connect(get_tree().quit)


## Called when the page is shown.
func enter() -> void:
	_continue.disabled = Saves.read(Saves.get_setting("last_slot", 0)) == null
	_load.disabled = not range(1, Saves.SLOT_COUNT + 1).any(_is_used)
	(_new_game if _continue.disabled else _continue).grab_focus()


func _is_used(number: int) -> bool:
	return Saves.read(number) != null


func _on_continue_pressed() -> void:
	Saves.load_slot(Saves.get_setting("last_slot", 0))
