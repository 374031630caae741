extends Node
## Reports each input event after the window has found the Control under the pointer, and before
## that Control gets the event.

signal received

const NAME := "InputListener"


func _init() -> void:
	name = NAME
	process_mode = Node.PROCESS_MODE_ALWAYS


func _input(_event: InputEvent) -> void:
	received.emit()
