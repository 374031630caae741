extends Node


func stage() -> String:
	var words: Label = get_tree().root.find_child("WinText", true, false)
	return "won" if words and words.visible else "climbing"
