extends "addon_reader.gd"
## Reads the dialogue and variables of the Dialogic 2 addon.

const KEY_SETTING := "dialogic/text/input_action"


func listen() -> void:
	_on("timeline_started", stepped.emit)
	_on("event_handled", stepped.emit)


func is_talking() -> bool:
	return autoload.get("current_timeline") != null and not autoload.get("paused")


func is_line(label: Node) -> bool:
	return label.is_in_group(&"dialogic_dialog_text")


func is_speaker(label: Node) -> bool:
	return label.is_in_group(&"dialogic_name_label")


func is_question(node: Node) -> bool:
	while node is Control and not node.is_in_group(&"dialogic_text_input"):
		node = node.get_parent()
	return node is Control


func is_reply(control: Node) -> bool:
	return control.is_in_group(&"dialogic_choice_button")


func key_for(label: Node) -> String:
	var action := str(ProjectSettings.get_setting(KEY_SETTING, "dialogic_default_action"))
	return action if is_line(label) else ""


## Returns the variables. Newer releases store them in a subsystem, and older ones in the autoload.
func variables() -> Dictionary:
	var subsystem := autoload.get_node_or_null("VAR")
	var kept: Variant = subsystem.get("var_storage") if subsystem != null else null
	if kept == null and autoload.get("current_state_info") is Dictionary:
		kept = autoload.current_state_info.get("variables")
	return {"%s.VAR" % autoload.name: kept}
