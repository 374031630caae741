extends "addon_reader.gd"
## Reads the Dialogue Manager addon. It has no story state, which a game keeps in its autoloads.

var _is_talking := false


func listen() -> void:
	_on("dialogue_started", _set_talking.bind(true))
	_on("got_dialogue", stepped.emit)
	_on("dialogue_ended", _set_talking.bind(false))


func is_talking() -> bool:
	return _is_talking


func is_line(label: Node) -> bool:
	return "dialogue_line" in label


func is_reply(control: Node) -> bool:
	return control.has_meta("response")


func key_for(label: Node) -> String:
	while label != null and not "next_action" in label:
		label = label.get_parent()
	return "" if label == null else str(label.get("next_action"))


func _set_talking(talks: bool) -> void:
	_is_talking = talks
	stepped.emit()
