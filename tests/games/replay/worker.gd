extends "yard.gd"

var counted := 0

var _thread := Thread.new()
var _stopped := false


func _enter_tree() -> void:
	_thread.start(_count)


func _exit_tree() -> void:
	_stopped = true
	_thread.wait_to_finish()


func _count() -> void:
	while not _stopped:
		counted += 1
