extends RefCounted
## Lets any part of the hooks speak to the run's log, without knowing of the link.

## Something worked out about the game, or noticed in it.
signal noted(topic: String, text: String)
## Emitted during long work within one frame, so that it is not taken for a hang.
signal worked

var _told: Dictionary[String, bool] = {}


## Says it the first time only.
func tell(topic: String, text: String) -> void:
	if not _told.has(text):
		_told[text] = true
		noted.emit(topic, text)
