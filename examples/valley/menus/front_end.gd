extends Node
## The menus before the story, one page at a time, over a view of the village.

@onready var _language_screen: Control = %LanguageScreen
@onready var _title_screen: Control = %TitleScreen
@onready var _slot_screen: SlotScreen = %SlotScreen


func _ready() -> void:
	_show_page(_language_screen if Quests.current.id == "language" else _title_screen)


func _show_page(page: Control) -> void:
	for other: Control in [_language_screen, _title_screen, _slot_screen]:
		other.visible = other == page
	page.enter()


func _show_title() -> void:
	Quests.begin("title")
	_show_page(_title_screen)


func _show_slots(for_loading: bool) -> void:
	_slot_screen.for_loading = for_loading
	_show_page(_slot_screen)
