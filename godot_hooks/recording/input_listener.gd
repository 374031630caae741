extends Node
## Reports each input event after the window has found the Control under the pointer, and before
## that Control gets the event.

signal received


func _init() -> void:
	name = "InputListener"
	process_mode = Node.PROCESS_MODE_ALWAYS


func _input(_event: InputEvent) -> void:
	received.emit()
