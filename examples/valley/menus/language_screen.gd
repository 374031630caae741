extends Control
## Asks which tongue to play in. The last choice has the focus.

## The locale has been set.
signal chosen

## The locale of each button, by the button's name.
const LOCALES: Dictionary[String, String] = {
	"English": "en",
	"Portuguese": "pt",
	"Spanish": "es",
	"Chinese": "zh",
}


func _ready() -> void:
	TranslationServer.set_locale(Saves.get_setting("locale", "en"))
	for button in LOCALES:
		(get_node("%" + button) as Button).pressed.connect(_choose.bind(LOCALES[button]))


## Called when the page is shown.
func enter() -> void:
	var last: Variant = LOCALES.find_key(TranslationServer.get_locale())
	(get_node("%" + str(last if last else "English")) as Button).grab_focus()


func _choose(locale: String) -> void:
	TranslationServer.set_locale(locale)
	Saves.set_setting("locale", locale)
	chosen.emit()
