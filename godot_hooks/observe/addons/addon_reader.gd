extends RefCounted
## What one widely used addon tells of a game. A reader overrides the questions that it can answer.
##
## It finds the addon by the shape of its nodes, and names none of its classes, so it compiles in
## a game that lacks it.

## A conversation has moved on.
signal stepped

## The addon's autoload, if the game has it.
var autoload: Node


## Whether this child of the root is the addon's autoload.
func is_autoload(_node: Node) -> bool:
	return false


## Whether [method variables] stands for all that this child of the root keeps.
func owns(node: Node) -> bool:
	return node == autoload


## Called once, when [member autoload] has been found.
func listen() -> void:
	pass


## The file in lines/ that reads its scripts, or "" for an addon that has none.
func lines_script() -> String:
	return ""


## Whether a conversation has begun and not ended, even if nothing of it is on screen.
func is_talking() -> bool:
	return false


## Whether the addon holds the controls, as in a cutscene.
func is_busy() -> bool:
	return false


## Whether the world takes clicks now, so that no button on screen is a menu.
func is_free() -> bool:
	return false


## A Callable for each method of the adapter that it can answer in the adapter's place.
func answers() -> Dictionary:
	return {}


func is_line(_label: Node) -> bool:
	return false


## Whether these words are its latest line, for an addon that has no label of its own.
func is_saying(_text: String) -> bool:
	return false


func is_speaker(_label: Node) -> bool:
	return false


## Whether it is a part of the form in which the player types an answer.
func is_question(_node: Node) -> bool:
	return false


func is_reply(_control: Node) -> bool:
	return false


## The input action that pages this label, or "".
func key_for(_label: Node) -> String:
	return ""


## The story's state that it keeps, by name. The rest of its autoload's variables are not read.
func variables() -> Dictionary:
	return {}


## The autoload whose script, or a base of it, has this class name, or null.
func _autoload_of(type: StringName) -> Node:
	for node: Node in autoload.get_parent().get_children():
		if _is_a(node, type):
			return node
	return null


func _is_a(object: Object, type: StringName) -> bool:
	var script: Script = object.get_script()
	while script != null and script.get_global_name() != type:
		script = script.get_base_script()
	return script != null


## The signals' arguments differ from release to release, and none is needed.
func _on(event: String, listener: Callable) -> void:
	for found: Dictionary in autoload.get_signal_list():
		if found["name"] == event:
			var count: int = found["args"].size()
			autoload.connect(event, listener.unbind(count) if count > 0 else listener)
