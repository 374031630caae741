extends "honest.gd"

var _was_in_yard := false


func stage() -> String:
	_was_in_yard = _was_in_yard or super() == "yard"
	return super() if _was_in_yard else "lost"
