extends RefCounted
## Restores the size of a centred dialog in a headless run.
##
## The engine shrinks a Window that pops up to fit the screen, and a headless screen has no size.
## The dialog's buttons would then not be where a player clicked them.

const PtNotes := preload("../core/notes.gd")

var _sizes: Dictionary[int, Vector2i] = {}


func watch(window: Window) -> void:
	if DisplayServer.get_name() == "headless" and not window.has_meta(&"playtest_dialog"):
		window.set_meta(&"playtest_dialog", true)
		window.about_to_popup.connect(_remember_size.bind(window))
		window.visibility_changed.connect(_restore.bind(window))


func _remember_size(window: Window) -> void:
	_sizes[window.get_instance_id()] = window.size


func _restore(window: Window) -> void:
	var size: Vector2i = _sizes.get(window.get_instance_id(), window.size)
	_sizes.erase(window.get_instance_id())
	var room := window.get_tree().root.get_visible_rect()
	var off_centre := Vector2(window.position) + size / 2.0 - room.get_center()
	if window.size != size and off_centre.length() < 2.0:
		window.size = size
		PtNotes.add("stand_in", "A dialog in the centre keeps the size that it would have on a screen.")
