extends RefCounted
## The base of the readers of well-known addons. A reader overrides the methods that it can answer.
##
## A reader is compiled only for a game in which addons.gd finds the addon's autoload. It names none
## of the addon's classes, which differ between releases.

## Emitted when a dialogue advances.
signal stepped

## The addon's autoload.
var autoload: Node


## Returns whether [method variables] replaces the variables of this child of the root.
func owns(node: Node) -> bool:
	return node == autoload


## Called once, when [member autoload] has been found.
func listen() -> void:
	pass


## Returns whether a dialogue has begun and not ended, even if nothing of it is on screen.
func is_talking() -> bool:
	return false


## Returns whether the addon has locked the controls, as in a cutscene.
func is_busy() -> bool:
	return false


## Returns whether the world takes clicks now, in which case no button on screen is part of a menu.
func is_free() -> bool:
	return false


## Returns a Callable for each adapter method that the reader can answer in the adapter's place.
func answers() -> Dictionary:
	return {}


func is_line(_label: Node) -> bool:
	return false


## Returns whether this text is the latest line, for an addon that has no label of its own.
func is_saying(_text: String) -> bool:
	return false


func is_speaker(_label: Node) -> bool:
	return false


## Returns whether a node is part of the form in which the player types an answer.
func is_question(_node: Node) -> bool:
	return false


func is_reply(_control: Node) -> bool:
	return false


## Returns the input action that advances the dialogue in this label, or "".
func key_for(_label: Node) -> String:
	return ""


## Returns the story state that the addon stores, by name. Its other variables are not read.
func variables() -> Dictionary:
	return {}


## Returns the autoload of this class, or null.
func _autoload_of(type: StringName) -> Node:
	for node: Node in autoload.get_parent().get_children():
		if is_a(node, type):
			return node
	return null


## Returns whether an object's script, or a base of its script, has this class name.
static func is_a(object: Object, type: StringName) -> bool:
	var script: Script = object.get_script()
	while script != null and script.get_global_name() != type:
		script = script.get_base_script()
	return script != null


## Connects to a signal of the autoload and drops the arguments, which differ between releases.
func _on(event: String, listener: Callable) -> void:
	for found: Dictionary in autoload.get_signal_list():
		if found["name"] == event:
			var count: int = found["args"].size()
			autoload.connect(event, listener.unbind(count) if count > 0 else listener)
